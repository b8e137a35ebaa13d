#pragma once

#include "plan/plan.h"

namespace daybook {

/// The warehouse's error, at the line of the model that has the name or token that the error quotes.
Diagnostic placeError(const Origin& origin, const std::string& message);

} // namespace daybook
