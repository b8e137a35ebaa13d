#include "history/history.h"

#include "history/database.h"

namespace daybook {
namespace {

/// Each record's fields in their stored order, for both directions. A change here needs a migration that
/// empties the table `counts`.
template <class Archive, class Record>
void eachField(Archive& archive, Record& record) {
    using Plain = std::remove_const_t<Record>;
    if constexpr (std::is_same_v<Plain, Tally>)
        archive(record.rows, record.signature);
    else if constexpr (std::is_same_v<Plain, Sighting>)
        archive(record.inputs, record.table, record.sqlDigest, record.at);
    else if constexpr (std::is_same_v<Plain, StoredCounts::Input>)
        archive(record.name, record.rows, record.undated);
    else
        archive(record.subject, record.at, record.through, record.tableExists, record.rowForRow,
                record.hasDatedInputs, record.needsScan, record.table, record.undated, record.inputs,
                record.eachInput, record.absentInput, record.superseded, record.sightings);
}

class Packer {
public:
    template <class... Values>
    void operator()(const Values&... values) {
        (put(values), ...);
    }

    std::string_view bytes() const { return m_bytes; }

private:
    /// Seven bits a byte, the lowest first.
    void put(std::int64_t value) {
        auto bits = static_cast<std::uint64_t>(value);
        for (; bits >= 0x80; bits >>= 7U)
            m_bytes += static_cast<char>(bits | 0x80U);
        m_bytes += static_cast<char>(bits);
    }
    void put(bool value) { put(std::int64_t{value}); }
    void put(Instant value) { put(value.time_since_epoch().count()); }
    void put(const std::string& value) {
        put(std::int64_t{std::ssize(value)});
        m_bytes += value;
    }
    template <class T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        if (value)
            put(*value);
    }
    template <class T>
    void put(const std::vector<T>& values) {
        put(std::int64_t{std::ssize(values)});
        for (const T& value : values)
            put(value);
    }
    template <class T>
    void put(const std::map<Batch, T>& values) {
        put(std::int64_t{std::ssize(values)});
        for (const auto& [batch, value] : values)
            (*this)(batch, value);
    }
    template <class Record>
    void put(const Record& record) {
        eachField(*this, record);
    }

    std::string m_bytes;
};

class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : m_bytes(bytes) {}

    template <class... Values>
    void operator()(Values&... values) {
        (get(values), ...);
    }

private:
    std::string_view take(std::uint64_t size) {
        if (size > m_bytes.size())
            throw DatabaseError("its cached counts are cut short", true);
        const std::string_view taken = m_bytes.substr(0, size);
        m_bytes.remove_prefix(size);
        return taken;
    }
    std::uint64_t number() {
        std::uint64_t bits = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const auto byte = static_cast<unsigned char>(take(1).front());
            bits |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80)
                break;
        }
        return bits;
    }

    void get(std::int64_t& value) { value = static_cast<std::int64_t>(number()); }
    void get(bool& value) { value = number() != 0; }
    void get(Instant& value) { value = Instant(Duration(number())); }
    void get(std::string& value) { value = take(number()); }
    template <class T>
    void get(std::optional<T>& value) {
        if (number() != 0)
            get(value.emplace());
    }
    template <class T>
    void get(std::vector<T>& values) {
        for (std::uint64_t left = number(); left > 0; --left)
            get(values.emplace_back());
    }
    template <class T>
    void get(std::map<Batch, T>& values) {
        for (std::uint64_t left = number(); left > 0; --left)
            get(values.emplace_hint(values.end(), static_cast<Batch>(number()), T())->second);
    }
    template <class Record>
    void get(Record& record) {
        eachField(*this, record);
    }

    std::string_view m_bytes;
};

} // namespace

Result<std::optional<StoredCounts>> History::counts(std::string_view node) const {
    return m_database->reading([&] {
        std::optional<StoredCounts> found;
        m_database->each(
            "select data from counts where node = ?",
            [&](Fields row) { Unpacker(row.text())(found.emplace()); }, node);
        return found;
    });
}

Result<> History::storeCounts(const std::map<std::string, StoredCounts>& counts) {
    return m_database->writing([&] {
        for (const auto& [node, stored] : counts) {
            Packer packer;
            packer(stored);
            m_database->run(R"(insert into counts values (?, ?, cast(? as blob))
                               on conflict do update set at = excluded.at, data = excluded.data
                               where at <= excluded.at)",
                            node, stored.at, packer.bytes());
        }
    });
}

} // namespace daybook
