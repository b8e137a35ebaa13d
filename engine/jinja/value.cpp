#include "jinja/value.h"

#include "jinja/object.h"
#include "jinja/python/budget.h"
#include "jinja/python/comparison.h"

namespace daybook::jinja {
namespace {

struct Text {
    std::string bytes;
    std::vector<Mark> marks;
};

using Remains = std::vector<std::shared_ptr<void>>;
thread_local constinit Remains* postponedRemains = nullptr;
thread_local constinit int disposalDepth = 0;

/// Empties a container with bounded recursion, since a template can nest lists without end.
template <class Container>
void dispose(Container& container) {
    constexpr int maxDisposalDepth = 64;
    if (disposalDepth >= maxDisposalDepth) {
        postponedRemains->push_back(std::make_shared<Container>(std::move(container)));
        return;
    }
    Remains remains;
    if (disposalDepth++ == 0)
        postponedRemains = &remains;
    container = Container();
    while (!remains.empty()) {
        const std::shared_ptr<void> last = std::move(remains.back());
        remains.pop_back();
    }
    if (--disposalDepth == 0)
        postponedRemains = nullptr;
}

/// The shared part of a Value, counted against the memory of the render that makes it.
template <class T>
struct Held {
    T data;
    std::size_t bytes;

    Held(T contents, std::size_t contentBytes)
        : data(std::move(contents)), bytes(sizeof(Held) + contentBytes) {
        Budget::allocated(bytes);
    }
    ~Held() {
        Budget::freed(bytes);
        if constexpr (!std::same_as<T, Text>)
            dispose(data);
    }
};

template <class T>
T& heldIn(const std::shared_ptr<void>& heap) {
    return static_cast<Held<T>*>(heap.get())->data;
}

} // namespace

Value::Value(std::string text, std::vector<Mark> marks) : m_type(Type::String) {
    const std::size_t bytes = text.size() + marks.size() * sizeof(Mark);
    m_heap = std::make_shared<Held<Text>>(Text{std::move(text), std::move(marks)}, bytes);
}

Value::Value(List items, Flavour flavour) : m_type(Type::List), m_flavour(flavour) {
    const std::size_t bytes = items.capacity() * sizeof(Value);
    m_heap = std::make_shared<Held<List>>(std::move(items), bytes);
}

Value::Value(Dict entries) : m_type(Type::Dict) {
    const std::size_t bytes = entries.size() * 3 * sizeof(Value);
    m_heap = std::make_shared<Held<Dict>>(std::move(entries), bytes);
}

Value Value::undefined(std::string complaint) {
    Value value(std::move(complaint));
    value.m_type = Type::Undefined;
    return value;
}

Value Value::tuple(List items, Flavour flavour) {
    Value value(std::move(items), flavour);
    value.m_type = Type::Tuple;
    return value;
}

Value Value::set(const List& members) {
    Dict keys;
    for (const Value& member : members)
        keys.set(member, none());
    Value value(std::move(keys));
    value.m_type = Type::Set;
    return value;
}

std::string_view Value::typeName() const {
    constexpr std::string_view flavours[] = {"",           "range",     "dict_keys", "dict_values",
                                             "dict_items", "generator", "tuple"};
    constexpr std::string_view types[] = {"Undefined", "NoneType", "bool",  "int",  "float",
                                          "str",       "list",     "tuple", "dict", "set"};
    if (isObject())
        return as()->typeName();
    return m_flavour == Flavour::Plain ? types[static_cast<int>(m_type)]
                                       : flavours[static_cast<int>(m_flavour)];
}

const std::string& Value::asString() const {
    return heldIn<Text>(m_heap).bytes;
}

const std::vector<Mark>& Value::marks() const {
    return heldIn<Text>(m_heap).marks;
}

List& Value::asList() const {
    return heldIn<List>(m_heap);
}

Dict& Value::asDict() const {
    return heldIn<Dict>(m_heap);
}

std::string Value::complaint() const {
    return m_heap ? asString() : "A value is undefined";
}

Value Value::get(std::string_view key) const {
    return isDict() ? asDict().get(key) : Value();
}

bool Value::truthy() const {
    switch (m_type) {
    case Type::Undefined:
    case Type::None: return false;
    case Type::Bool:
    case Type::Int: return m_int != 0;
    case Type::Float: return m_float != 0;
    case Type::String: return !asString().empty();
    case Type::List:
    case Type::Tuple: return m_flavour == Flavour::Generator || !asList().empty();
    case Type::Dict:
    case Type::Set: return !asDict().empty();
    case Type::Object: return as()->truthy();
    }
    return false;
}

bool Value::operator==(const Value& other) const {
    return areEqual(*this, other);
}

bool Value::isSameAs(const Value& other) const {
    return m_type == other.m_type && m_heap == other.m_heap &&
           (isFloat() ? m_float == other.m_float : m_int == other.m_int);
}

} // namespace daybook::jinja
