#include "ui/theme/node_look.h"

#include "ui/bridge/strings.h"

#include "design/file_kind.h"
#include <QObject>

namespace daybook {

QString iconOf(const Node& node) {
    switch (node.kind) {
    case NodeKind::Model: break;
    case NodeKind::Source: return "database";
    case NodeKind::Seed: return "seed";
    case NodeKind::Test:
    case NodeKind::UnitTest: return "test";
    default: return "file";
    }
    if (node.config.batching)
        return "calendar";
    if (node.isEphemeral())
        return "code";
    return node.config.materialized == "view"          ? "view"
           : node.config.materialized == "incremental" ? "layers"
                                                       : "table";
}

QString iconOfFile(std::string_view file) {
    switch (design::kindOfFile(file)) {
    case design::FileKind::Sql: return file.starts_with("macros/") ? "macro" : "code";
    case design::FileKind::Csv: return "seed";
    case design::FileKind::Yaml: return "settings";
    default: return "file";
    }
}

QString kindText(const Node& node) {
    if (node.kind != NodeKind::Model)
        return toQt(resourceTypeName(node.kind));
    if (!node.config.batching)
        return toQt(node.config.materialized);
    return QObject::tr("%1 by %2")
        .arg(toQt(node.config.strategy), toQt(grainName(node.config.batching->timeline.grain)));
}

} // namespace daybook
