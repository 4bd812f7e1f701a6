// Lets a front end work on a software device's threads, so that together they fit the cores.
#pragma once

#include "core/thread_pool.hpp"
#include "touchstone/device.hpp"

namespace touchstone::software {

/// `device` is from make_software_device().
ThreadPool& threads_of(Device& device);

}  // namespace touchstone::software
