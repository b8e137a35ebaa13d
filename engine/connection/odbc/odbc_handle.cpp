#include "connection/odbc/odbc_handle.h"

#include "base/secrets.h"
#include "base/text.h"

#include <array>

namespace daybook {
namespace {

std::string_view withoutVendorPrefixes(std::string_view message) {
    while (message.starts_with('[') && message.find(']') != std::string_view::npos)
        message = trim(message.substr(message.find(']') + 1));
    return trim(message);
}

} // namespace

OdbcHandle::OdbcHandle() {
    SQLAllocHandle(SQL_HANDLE_ENV, SQL_NULL_HANDLE, &m_handle);
    SQLSetEnvAttr(m_handle, SQL_ATTR_ODBC_VERSION, odbcNumber(SQL_OV_ODBC3), 0);
}

OdbcHandle::OdbcHandle(SQLSMALLINT type, const OdbcHandle& parent) : m_type(type) {
    SQLAllocHandle(type, parent.get(), &m_handle);
}

OdbcHandle::~OdbcHandle() {
    if (m_handle != SQL_NULL_HANDLE)
        SQLFreeHandle(m_type, m_handle);
}

OdbcFault OdbcHandle::fault() const {
    std::array<char, SQL_SQLSTATE_SIZE + 1> state{};
    std::array<char, 8192> text{};
    SQLINTEGER native = 0;
    SQLSMALLINT length = 0;
    if (!SQL_SUCCEEDED(SQLGetDiagRec(m_type, m_handle, 1, odbcText(state.data()), &native,
                                     odbcText(text.data()), text.size(), &length)))
        return {.message = "the ODBC driver failed and gave no reason"};
    return {state.data(), native, maskSecrets(std::string(withoutVendorPrefixes(text.data())))};
}

} // namespace daybook
