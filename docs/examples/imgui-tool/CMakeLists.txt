cmake_minimum_required(VERSION 3.25)
project(mixer CXX)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mixer_libraries REQUIRED IMPORTED_TARGET imgui sdl2)

add_executable(mixer mixer.cpp)
target_compile_features(mixer PRIVATE cxx_std_20)
target_link_libraries(mixer PRIVATE PkgConfig::mixer_libraries OpenGL::OpenGL ${CMAKE_DL_LIBS})

# Only the tests know of Touchstone. With SDL's offscreen driver they need no display.
enable_testing()
find_package(touchstone 1 REQUIRED)
touchstone_add_opengl_test(NAME mixer/dark FRAME 30 ENVIRONMENT SDL_VIDEODRIVER=offscreen
                           COMMAND mixer)
touchstone_add_opengl_test(NAME mixer/light FRAME 5 ENVIRONMENT SDL_VIDEODRIVER=offscreen
                           COMMAND mixer --light)
