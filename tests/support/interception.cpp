#include "support/interception.h"

namespace daybook::test {

namespace {

class Intercepted : public Connection {
public:
    Intercepted(std::unique_ptr<Connection> real, Interceptor interceptor)
        : m_real(std::move(real)), m_interceptor(std::move(interceptor)) {}

    SqlResult execute(std::string_view sql, std::stop_token stop, std::size_t maxRows) override {
        if (!m_real)
            return injected(SqlError::Kind::ConnectionLost);
        SqlResult result = m_interceptor(sql, [&] { return m_real->execute(sql, stop, maxRows); });
        if (!result && result.error().kind == SqlError::Kind::ConnectionLost)
            m_real.reset();
        return result;
    }

private:
    std::unique_ptr<Connection> m_real;
    Interceptor m_interceptor;
};

} // namespace

Connector intercepted(Connector real, Interceptor interceptor) {
    return [real = std::move(real), interceptor = std::move(interceptor)](
               Access access, std::stop_token stop) -> Result<std::unique_ptr<Connection>> {
        TRY_ASSIGN(auto connection, real(access, std::move(stop)));
        return std::make_unique<Intercepted>(std::move(connection), interceptor);
    };
}

tl::unexpected<SqlError> injected(SqlError::Kind kind) {
    return tl::unexpected(SqlError{kind, "a failure that the test injected"});
}

} // namespace daybook::test
