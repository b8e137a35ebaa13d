#pragma once

#include "json.h"
#include "plan/plan.h"

namespace daybook::cli {

Json planJson(const Plan& plan);

} // namespace daybook::cli
