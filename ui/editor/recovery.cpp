#include "ui/editor/recovery.h"

#include "base/files.h"
#include "base/text.h"
#include "ui/bridge/strings.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>

namespace daybook {
namespace {

QDir recoveryFolder(const std::filesystem::path& projectDir) {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/unsaved/" +
           toQt(digest(projectDir.string()));
}

QString recoveryFile(const std::filesystem::path& projectDir, const std::string& file) {
    return recoveryFolder(projectDir).filePath(toQt(digest(file)) + ".json");
}

} // namespace

Result<> keepUnsaved(const std::filesystem::path& projectDir, const UnsavedText& unsaved) {
    const QDir folder = recoveryFolder(projectDir);
    folder.mkpath(".");
    QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    const QJsonObject record{
        {"file", toQt(unsaved.file)}, {"text", toQt(unsaved.text)}, {"saved", toQt(unsaved.savedDigest)}};
    return writeFile(toPath(recoveryFile(projectDir, unsaved.file)),
                     QJsonDocument(record).toJson().toStdString());
}

Result<> forgetUnsaved(const std::filesystem::path& projectDir, const std::string& file) {
    if (QFile copy(recoveryFile(projectDir, file)); copy.exists() && !copy.remove())
        return fail(copy.errorString().toStdString());
    return {};
}

std::vector<UnsavedText> recoverUnsaved(const std::filesystem::path& projectDir) {
    std::vector<UnsavedText> found;
    for (const QFileInfo& entry : recoveryFolder(projectDir).entryInfoList({"*.json"}, QDir::Files)) {
        const auto json = readTextFile(entry.filesystemFilePath(), entry.size());
        const QJsonObject record =
            QJsonDocument::fromJson(QByteArray::fromStdString(json.value_or(""))).object();
        const auto field = [&](const char* key) { return record[key].toString().toStdString(); };
        if (record.contains("file"))
            found.push_back({field("file"), field("text"), field("saved")});
    }
    return found;
}

} // namespace daybook
