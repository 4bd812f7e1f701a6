# Gets the libraries of the Windows build, each once. Sourced by scripts/windows.
#
# Those with a C interface are conda-forge's. Its C++ libraries have MSVC's ABI, which mingw cannot
# link, so those are built from Debian's sources: the versions that the Linux build has.

work=${root:?}/build/windows
libraries=$work/libraries/Library
cross=(-G Ninja --toolchain "$root/scripts/mingw/toolchain.cmake" --log-level=WARNING -Wno-dev
  --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache)

get_ready_made() {
  [[ -d $libraries/include/CLI ]] && return
  command -v micromamba >/dev/null || { echo "micromamba is missing: install it" && return 1; }
  micromamba create -qy -p "$work/libraries" --platform win-64 --override-channels -c conda-forge \
    libdeflate libjpeg-turbo libpng libtiff libwebp-base zlib zstd
  # These are headers alone, so Linux's serve.
  mkdir -p "$libraries/share/cmake"
  cp -r /usr/share/cmake/{CLI11,nlohmann_json} "$libraries/share/cmake"
  cp -r /usr/include/{hwy,nlohmann,spirv,vk_video,vulkan,CLI} "$libraries/include"
}

# build_library PACKAGE[/FOLDER] OPTION...: builds and installs the CMake project there.
build_library() {
  local package=${1%%/*}
  local folder=$work/built/$package
  [[ -f $folder/.done ]] && return
  echo "Building $package"
  unpack_source "$package"
  cmake -S "${sources:?}/$1" -B "$folder" "${cross[@]}" -DCMAKE_INSTALL_PREFIX="$libraries" \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE="${LIBRARY_FLAGS:--O2} -DNDEBUG -w -Wa,-mbig-obj" \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}" >/dev/null
  ninja -C "$folder" -j "$(nproc)" -k 0 install >"$folder/log" || { cat "$folder/log" && return 1; }
  touch "$folder/.done"
}

get_libraries() {
  get_ready_made
  build_library fmtlib -DFMT_DOC=OFF -DFMT_TEST=OFF
  build_library xxhash/cmake_unofficial -DXXHASH_BUILD_XXHSUM=OFF
  build_library googletest -DBUILD_GMOCK=OFF

  build_library glslang -DENABLE_{HLSL,OPT,SPVREMAPPER,CTEST,PCH}=OFF
  build_library spirv-cross -DSPIRV_CROSS_{CLI,ENABLE_{TESTS,HLSL,CPP,REFLECT,C_API,UTIL}}=OFF
  unpack_source spirv-tools
  # No switch leaves out the optimizer, which is most of it. Two files clash in a unity build.
  local apart='operand.cpp spirv_reducer_options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON'
  sed -i "s/^add_subdirectory.*/set_source_files_properties($apart)/" \
    "$sources/spirv-tools/source/CMakeLists.txt"
  build_library spirv-tools -DSPIRV-Headers_SOURCE_DIR="$libraries" -DSPIRV_WERROR=OFF \
    -DSPIRV_SKIP_EXECUTABLES=ON -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16

  build_library meshoptimizer
  build_library draco

  build_library imath -DIMATH_INSTALL_PKG_CONFIG=ON
  build_library openexr -DOPENEXR_{BUILD_TOOLS,INSTALL_EXAMPLES}=OFF -DOPENEXR_INSTALL_PKG_CONFIG=ON
  # It is static, so it needs its private libraries too.
  sed -i 's/^Requires: Imath$/&, zlib/' "$libraries/lib/pkgconfig/OpenEXR.pc"
} >&2
