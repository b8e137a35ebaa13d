#pragma once

#include <sql.h>
#include <sqlext.h>

#include <string>

namespace daybook {

/// What a driver said of its last call.
struct OdbcFault {
    std::string sqlState;
    int nativeCode = 0;
    std::string message; ///< Without the `[vendor][driver]` prefixes, and with secrets masked.
};

class OdbcHandle {
public:
    /// An ODBC 3 environment.
    OdbcHandle();
    OdbcHandle(SQLSMALLINT type, const OdbcHandle& parent);
    OdbcHandle(const OdbcHandle&) = delete;
    OdbcHandle& operator=(const OdbcHandle&) = delete;
    ~OdbcHandle();

    SQLHANDLE get() const { return m_handle; }
    OdbcFault fault() const;

private:
    SQLSMALLINT m_type = SQL_HANDLE_ENV;
    SQLHANDLE m_handle = SQL_NULL_HANDLE;
};

inline SQLCHAR* odbcText(const char* text) {
    return reinterpret_cast<SQLCHAR*>(const_cast<char*>(text));
}

/// ODBC passes an integer attribute in the place of a pointer.
inline SQLPOINTER odbcNumber(std::uintptr_t value) {
    return reinterpret_cast<SQLPOINTER>(value); // NOLINT(performance-no-int-to-ptr)
}

} // namespace daybook
