#pragma once

#include "ui/bridge/bridge.h"

#include <QSet>

namespace daybook {

/// Keeps typed secrets in the system keychain, and hands them to the bridge when their target is loaded.
class Keychain : public QObject {
    Q_OBJECT
public:
    explicit Keychain(Bridge& bridge);

    /// Stores the secrets of the target that is now loading, or else removes any that were stored for it.
    void settleNextTarget(bool remember) { m_remember = remember; }
    /// Whether the loaded target's secrets are in the keychain.
    bool remembers() const;

private:
    QString identity() const;
    void followTarget();
    void store(const QString& identity);
    void remove(const QString& identity);
    void fetch(const QString& identity);

    Bridge& m_bridge;
    std::optional<bool> m_remember;
    QSet<QString> m_fetched;
};

} // namespace daybook
