#include "ui/projects/keychain.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QSettings>
#include <qt6keychain/keychain.h>

#include <utility>

namespace daybook {
namespace {

/// The settings say which entries exist, so that the keychain is never unlocked for nothing.
QString keychainFlag(const QString& identity) {
    return "keychain/" + identity;
}

template <class Job>
Job* makeKeychainJob(const QString& identity) {
    auto* job = new Job("Daybook");
    job->setKey(identity);
    job->setInsecureFallback(false);
    return job;
}

} // namespace

Keychain::Keychain(Bridge& bridge) : m_bridge(bridge) {
    connect(&bridge, &Bridge::projectChanged, this, &Keychain::followTarget);
}

QString Keychain::identity() const {
    return toQt(design::secretsIdentity(m_bridge.workspace()->dialect().target()));
}

bool Keychain::remembers() const {
    return m_bridge.workspace() && QSettings().contains(keychainFlag(identity()));
}

void Keychain::followTarget() {
    if (!m_bridge.workspace())
        return;
    const auto remember = std::exchange(m_remember, {});
    const bool typed = !m_bridge.options().targetKeys.empty();
    if (remember.value_or(false) && typed)
        store(identity());
    else if (remember && remembers())
        remove(identity());
    else if (!typed && !m_fetched.contains(identity()) && remembers())
        fetch(identity());
}

void Keychain::store(const QString& identity) {
    QJsonObject secrets;
    for (const auto& [key, value] : m_bridge.options().targetKeys)
        secrets[toQt(key)] = toQt(value);
    auto* job = makeKeychainJob<QKeychain::WritePasswordJob>(identity);
    job->setTextData(QJsonDocument(secrets).toJson(QJsonDocument::Compact));
    connect(job, &QKeychain::Job::finished, this, [this, job, identity] {
        if (job->error() == QKeychain::NoError)
            QSettings().setValue(keychainFlag(identity), true);
        else
            m_bridge.announce(
                tr("The password is kept only until Daybook closes, as the keychain refused it: %1")
                    .arg(job->errorString()));
    });
    job->start();
}

void Keychain::remove(const QString& identity) {
    QSettings().remove(keychainFlag(identity));
    makeKeychainJob<QKeychain::DeletePasswordJob>(identity)->start();
}

void Keychain::fetch(const QString& identity) {
    m_fetched.insert(identity);
    auto* job = makeKeychainJob<QKeychain::ReadPasswordJob>(identity);
    connect(job, &QKeychain::Job::finished, this, [this, job, identity] {
        if (job->error() != QKeychain::NoError)
            return m_bridge.announce(tr("The keychain gave no password: %1").arg(job->errorString()));
        design::TargetKeys secrets;
        const QJsonObject stored = QJsonDocument::fromJson(job->textData().toUtf8()).object();
        for (const QString& key : stored.keys())
            secrets[key.toStdString()] = stored[key].toString().toStdString();
        m_bridge.setSecrets(identity.toStdString(), std::move(secrets));
    });
    job->start();
}

} // namespace daybook
