#pragma once

#include "project/values.h"

namespace daybook {

/// The release of dbt whose behaviour Daybook follows, as templates see it.
inline constexpr std::string_view dbtVersion = "1.11.7";

/// What every template may know of the command that renders it.
struct Invocation {
    std::string command;
    std::string id;
    std::string projectName;
    Instant now;
    bool fullRefresh = false;
    Yaml vars;   ///< From the command line.
    Yaml target; ///< Null until the profile is read. It holds no secrets.
};

/// The names that dbt gives to every template, those in dbt_project.yml and profiles.yml included.
class BaseContext : public jinja::Context {
public:
    /// As in dbt, only profiles and package lists may read DBT_ENV_SECRET_ variables.
    enum class Secrets { Refused, Allowed };

    explicit BaseContext(Invocation invocation, Secrets secrets = Secrets::Refused)
        : m_invocation(std::move(invocation)), m_secrets(secrets) {}

    jinja::Value lookup(std::string_view name) override;
    Instant now() override { return m_invocation.now; }

    /// Missing if there is no such var.
    virtual Result<jinja::Value> var(const std::string& name);
    /// What to do about a var that is not set.
    virtual std::string missingVarHint(const std::string& name) const;
    /// Whether this var, which is not set and has no default, is none and no error.
    virtual bool forgiveMissingVar(const std::string&) { return false; }
    virtual void log(std::string_view) {}

    const Invocation& invocation() const { return m_invocation; }
    bool allowsSecrets() const { return m_secrets == Secrets::Allowed; }

private:
    Invocation m_invocation;
    Secrets m_secrets;
    jinja::Value m_target;
};

/// Keeps the value of each DBT_ENV_SECRET_ variable out of all that is shown or stored.
void registerSecretVariables();

} // namespace daybook
