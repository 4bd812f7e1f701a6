// touchstone._native, which touchstone/_native.pyi describes. Arrays cross as buffers that the
// library owns, so nothing here depends on numpy, and no thread needs the lock to free one.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>
#include <unistd.h>

#include "core/large_memory.hpp"
#include "formats/json/json.hpp"
#include "python/calls.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::python {
namespace {

namespace fs = std::filesystem;
namespace py = pybind11;

// Releases the interpreter's lock while it lives.
class LockRelease {
 public:
  LockRelease() = default;
  LockRelease(const LockRelease&) = delete;
  LockRelease& operator=(const LockRelease&) = delete;
  ~LockRelease() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // An interpreter that is exiting ends a daemon thread by unwinding it. Our callers cannot be
      // unwound without the lock, so this thread waits for the process to end.
      while (true) ::pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

using Unlocked = py::call_guard<LockRelease>;

// Memory that Python fills, and frames then share.
struct Bytes {
  explicit Bytes(std::size_t count)
      : data(static_cast<std::byte*>(allocate_large(count + 1)), free_large), size(count) {}

  std::shared_ptr<std::byte> data;
  std::size_t size;
};

// A message may hold a file's name, and that any bytes.
std::vector<std::string> printable(std::vector<std::string> messages) {
  for (std::string& message : messages) message = valid_utf8(message);
  return messages;
}

void raise_as_python(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  const auto raise = [](const char* type, const std::exception& error) {
    PyErr_SetString(py::module_::import("touchstone").attr(type).ptr(),
                    valid_utf8(error.what()).c_str());
  };
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const DeviceUnavailable& error) {
    raise("DeviceUnavailable", error);
  } catch (const Error& error) {
    raise("Error", error);
  } catch (const fs::filesystem_error& error) {
    raise("Error", error);
  }
}

void bind_arrays(py::module_& module) {
  py::class_<Bytes>(module, "Bytes", py::buffer_protocol())
      .def(py::init<std::size_t>())
      .def_buffer([](Bytes& bytes) {
        return py::buffer_info(reinterpret_cast<std::uint8_t*>(bytes.data.get()),
                               static_cast<py::ssize_t>(bytes.size));
      });
  py::class_<Image>(module, "Image", py::buffer_protocol())
      .def(py::init([](int width, int height) {
        return Image::uninitialized({width, height});
      }))
      .def_buffer([](Image& image) {
        return py::buffer_info(&image.at(0, 0).r, {image.height(), image.width(), 4},
                               {image.width() * 4, 4, 1});
      });
  py::class_<DepthImage>(module, "DepthImage", py::buffer_protocol())
      .def_buffer([](DepthImage& depth) {
        return py::buffer_info(depth.pixels().data(), {depth.height(), depth.width()},
                               {depth.width() * 4, 4});
      });
  module.def(
      "load_image", [](const fs::path& file) { return load_image(file); }, Unlocked());
  module.def(
      "save_image", [](const fs::path& file, const Image& image) { save_image(file, image); },
      Unlocked());
}

void bind_drawing(py::module_& module) {
  py::class_<Source>(module, "Source")
      .def(py::init([](const fs::path& file) { return Source{file}; }))
      .def(py::init(
          [](const fs::path& file, std::string json, const std::map<std::string, Bytes>& files) {
            Document document{std::move(json)};
            for (const auto& [name, bytes] : files) {
              document.files[name] = {bytes.data, {bytes.data.get(), bytes.size}};
            }
            return Source{file, std::move(document)};
          }))
      .def("load", load_source, Unlocked())
      .def(
          "capture",
          [](const Source& source, const fs::path& output, const Keywords& keywords) {
            return printable(capture_source(source, output, keywords));
          },
          Unlocked());
  py::class_<SharedDevice>(module, "Device")
      .def(py::init([](const Keywords& keywords, bool keep_depth) {
        const LockRelease unlocked;
        return std::make_unique<SharedDevice>(keywords, keep_depth);
      }))
      .def(
          "render",
          [](SharedDevice& device, const Source& source, const Keywords& keywords) {
            Rendering drawn = device.render(source, keywords);
            return std::tuple(std::move(drawn.image), std::move(drawn.depth),
                              printable(std::move(drawn.warnings)));
          },
          Unlocked());
  module.def("driver_environment", [](const Keywords& keywords) {
    SoftwareOptions options;
    read_keywords(keywords, [&](Arguments& arguments) { declare_software(arguments, options); });
    py::dict variables;
    for (const auto& [name, value] : driver_environment(options)) {
      variables[py::str(name)] = py::bytes(value);
    }
    return variables;
  });
}

void bind_checks(py::module_& module) {
  py::class_<Answer>(module, "Answer")
      .def_property_readonly("text", [](const Answer& answer) { return valid_utf8(answer.text); })
      .def_readonly("json", &Answer::json)
      .def_property_readonly("warnings",
                             [](const Answer& answer) { return printable(answer.warnings); });
  module.def("diff", diff_pictures, Unlocked());
  module.def("verify", verify_shot, Unlocked());
  module.def("explain", explain_pixel, Unlocked());
  module.def("check_golden", check_picture, Unlocked());
  module.def("report", report_results, Unlocked());
}

}  // namespace
}  // namespace touchstone::python

// NOLINTNEXTLINE: pybind11's macro.
PYBIND11_MODULE(_native, module) {
  using namespace touchstone::python;
  py::register_local_exception_translator(raise_as_python);
  module.attr("version") = TOUCHSTONE_VERSION;
  bind_arrays(module);
  bind_drawing(module);
  bind_checks(module);
}
