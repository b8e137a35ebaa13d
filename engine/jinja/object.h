#pragma once

#include "base/result.h"
#include "jinja/dict.h"

#include <array>
#include <compare>
#include <functional>
#include <optional>
#include <span>

namespace daybook::jinja {

class Render;

struct Arguments {
    List positional;
    std::vector<std::pair<std::string, Value>> keywords;

    /// Missing if there is none.
    Value keyword(std::string_view name) const;

    /// Matches the arguments to parameters as Python does. Those past the first `required` may be missing:
    /// `TRY_ASSIGN(auto given, arguments.bind("var", {"name", "default"}, 1));`
    template <std::size_t N>
    Result<std::array<Value, N>> bind(std::string_view function, const char* const (&names)[N],
                                      std::size_t required = N) const {
        std::array<Value, N> values;
        TRY(bindInto(function, names, required, values));
        return values;
    }

private:
    Result<> bindInto(std::string_view function, std::span<const char* const> names, std::size_t required,
                      std::span<Value> values) const;
};

enum class Operator : std::uint8_t { Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Power };

/// A value whose behaviour the host defines. Make it with std::make_shared.
/// An error that names no file is given the place in the template that caused it.
class Object : public std::enable_shared_from_this<Object> {
public:
    virtual ~Object() = default;

    virtual std::string_view typeName() const = 0;

    /// `x.name` and `x[key]`; each falls back on the other. Give a missing Value where there is none.
    /// A method is an attribute that is a function: see `method`.
    virtual Result<Value> attribute(std::string_view name);
    virtual Result<Value> item(const Value& key);

    virtual bool isCallable() const { return false; }
    virtual Result<Value> call(Render& render, const Arguments& arguments);

    /// What a loop over it gives, if it is iterable; a mapping's keys. Length, `in`, slices, and by default
    /// whole-number items, follow from this.
    virtual std::optional<List> iterate() { return std::nullopt; }
    /// A mapping also gets `get`, `items`, `keys` and `values`, from `iterate` and `item`.
    virtual bool isMapping() const { return false; }
    virtual bool truthy() const { return true; }

    virtual std::string str() const { return repr(); }
    virtual std::string repr() const;
    /// Whether a render reports where this object's `str()` lands in its output. The place is followed
    /// through macros, `set` blocks, `~`, `+`, `%`, format, join, replace, slices, string, trim and indent,
    /// as long as the text stays whole.
    virtual bool isTracked() const { return false; }

    /// Unordered means unequal, and an error under `<`. By default an object equals only itself.
    virtual std::partial_ordering compare(const Value& other) const;
    /// For dict keys: objects that are equal have the same one.
    virtual std::size_t hash() const { return 0; }
    /// `this op other`, or if `reversed`, `other op this`. Missing where it has no meaning.
    virtual Result<Value> arithmetic(Operator op, const Value& other, bool reversed) const;

    /// The values in it that a template chose, and that may therefore hold it in turn.
    virtual std::vector<const Value*> held() const { return {}; }

protected:
    /// A function that keeps this object alive, so that `body` may capture `this`.
    Value method(std::function<Result<Value>(Render&, const Arguments&)> body);
};

using NativeFunction = std::function<Result<Value>(Render&, const Arguments&)>;

Value function(NativeFunction body);
/// A function that gives this value, or this error, whatever its arguments.
Value constantFunction(Result<Value> result);

/// An object that has only these attributes, such as a module. Templates cannot change it.
Value record(std::string typeName, Dict attributes);

} // namespace daybook::jinja
