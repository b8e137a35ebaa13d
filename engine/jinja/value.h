#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace daybook::jinja {

class Dict;
class Object;
class Value;

using List = std::vector<Value>;

/// Where a tracked object's text lies in a longer text, in bytes. See Object::isTracked.
struct Mark {
    std::size_t offset = 0;
    std::size_t length = 0;
    std::shared_ptr<Object> object;
};

/// The Python types that are held as a list or a tuple, but print or behave a little differently.
enum class Flavour : std::uint8_t { Plain, Range, Keys, Values, Items, Generator, Group };

/// A Python value. Copies are cheap and share their list, dict or set, as names do in Python, so a template
/// must not be given one that other renders also see.
class Value {
public:
    enum class Type : std::uint8_t {
        Undefined,
        None,
        Bool,
        Int,
        Float,
        String,
        List,
        Tuple,
        Dict,
        Set,
        Object
    };

    /// Undefined, and `isMissing()`.
    Value() = default;
    Value(std::nullptr_t) : m_type(Type::None) {}
    template <std::integral T>
    Value(T number) : m_type(std::same_as<T, bool> ? Type::Bool : Type::Int), m_int(number) {}
    Value(double number) : m_type(Type::Float), m_float(number) {}
    Value(std::string text, std::vector<Mark> marks = {});
    Value(std::string_view text) : Value(std::string(text)) {}
    Value(const char* text) : Value(std::string(text)) {}
    Value(List items, Flavour flavour = Flavour::Plain);
    Value(Dict entries);
    template <std::derived_from<Object> T>
    Value(std::shared_ptr<T> object)
        : m_type(Type::Object), m_heap(std::shared_ptr<Object>(std::move(object))) {}

    static Value none() { return nullptr; }
    /// `complaint` is the error that using it gives: "'x' is undefined".
    static Value undefined(std::string complaint);
    static Value tuple(List items, Flavour flavour = Flavour::Plain);
    static Value set(const List& members);
    /// A list of whatever the range holds, such as strings.
    template <class Range>
    static Value listOf(const Range& items) {
        return List(items.begin(), items.end());
    }

    Type type() const { return m_type; }
    Flavour flavour() const { return m_flavour; }
    /// Python's name for the type: `str`, `NoneType`.
    std::string_view typeName() const;

    bool isUndefined() const { return m_type == Type::Undefined; }
    /// No value at all, such as an argument that was not passed, as against an undefined one that was.
    bool isMissing() const { return isUndefined() && !m_heap; }
    bool isNone() const { return m_type == Type::None; }
    /// Undefined or none.
    bool isNull() const { return m_type <= Type::None; }
    bool isBool() const { return m_type == Type::Bool; }
    bool isInt() const { return m_type == Type::Int; }
    bool isFloat() const { return m_type == Type::Float; }
    /// As in Python, a bool is both an integer and a number.
    bool isInteger() const { return isInt() || isBool(); }
    bool isNumber() const { return isInteger() || isFloat(); }
    bool isString() const { return m_type == Type::String; }
    bool isList() const { return m_type == Type::List; }
    bool isTuple() const { return m_type == Type::Tuple; }
    bool isSequence() const { return isList() || isTuple(); }
    bool isDict() const { return m_type == Type::Dict; }
    bool isSet() const { return m_type == Type::Set; }
    bool isObject() const { return m_type == Type::Object; }

    /// Each of these requires a value of its type.
    std::int64_t asInt() const { return m_int; }
    /// Any number.
    double asFloat() const { return isFloat() ? m_float : static_cast<double>(m_int); }
    const std::string& asString() const;
    const std::vector<Mark>& marks() const;
    /// A list's or a tuple's items.
    List& asList() const;
    /// A dict, or a set as the keys of one.
    Dict& asDict() const;
    std::shared_ptr<Object> asObject() const { return std::static_pointer_cast<Object>(m_heap); }
    /// What is wrong with using an undefined value.
    std::string complaint() const;

    /// The host object, if the value is one of this class.
    template <class T = Object>
    T* as() const {
        return isObject() ? dynamic_cast<T*>(static_cast<Object*>(m_heap.get())) : nullptr;
    }

    /// A dict's value for the key. Missing if there is none, or if this is no dict.
    Value get(std::string_view key) const;

    bool truthy() const;
    /// Python's str(), which is what `{{ }}` prints, and repr().
    std::string str() const;
    std::string repr() const;

    /// Python's `==` and `is`.
    bool operator==(const Value& other) const;
    bool isSameAs(const Value& other) const;

private:
    friend class CycleCollector;

    Type m_type = Type::Undefined;
    Flavour m_flavour = Flavour::Plain;
    union {
        std::int64_t m_int = 0;
        double m_float;
    };
    std::shared_ptr<void> m_heap;
};

} // namespace daybook::jinja
