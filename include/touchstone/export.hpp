// Marks the symbols that a shared build exports.
#pragma once

#define TOUCHSTONE_API __attribute__((visibility("default")))
