#include "workspace/workspace.h"

#include <QUrl>

namespace daybook {

std::filesystem::path Workspace::historyPath() const {
    const QByteArray name = QUrl::toPercentEncoding(QString::fromStdString(dialect().target().name));
    return manifest->options.projectDir / ".daybook" / ("history-" + name.toStdString() + ".sqlite");
}

Result<Workspace> openWorkspace(LoadOptions options, std::optional<Instant> fixedNow,
                                const Workspace* previous) {
    Workspace workspace{.fixedNow = fixedNow};
    options.now = workspace.now();
    TRY_ASSIGN(workspace.manifest, loadManifest(options, previous ? previous->manifest : nullptr));
    const auto dialect = workspace.manifest->dialect;
    const bool sameWarehouse = previous && previous->dialect().target().keys == dialect->target().keys;
    workspace.catalog = sameWarehouse ? previous->catalog : std::make_shared<Catalog>(dialect);
    workspace.connect = [dialect](Access access, std::stop_token stop) {
        return dialect->connect(access, std::move(stop));
    };
    return workspace;
}

} // namespace daybook
