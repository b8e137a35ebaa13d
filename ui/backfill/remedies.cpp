#include "ui/backfill/remedies.h"

#include "design/editing/node_settings.h"
#include "ui/backfill/batch_tools.h"
#include "ui/theme/remedy.h"

namespace daybook {
namespace {

void takeSuggestion(Bridge& bridge, const std::string& node, const design::SuggestedSetting& setting) {
    const auto index = bridge.workspace() ? bridge.workspace()->manifest->find(node) : std::nullopt;
    if (!index)
        return bridge.announce(QObject::tr("That model is no longer in the project."));
    bridge.requestSetting(node, setting.field->key);
    if (!setting.value.empty())
        bridge.requestEdit(design::changeSetting(bridge.workspace()->manifest, *index, *setting.field,
                                                 Yaml::ofText(std::string(setting.value))));
}

} // namespace

Remedy wayTo(Bridge& bridge, const Diagnostic& error) {
    if (error.file.empty())
        return {};
    return {error.span.line > 0 ? QObject::tr("Go to line %1").arg(error.span.line)
                                : QObject::tr("Open the file"),
            [&bridge, file = error.file, span = error.span] { bridge.requestFile(file, span); }};
}

std::vector<Remedy> remediesFor(BatchTools& tools, const std::string& node, std::string_view message) {
    std::vector<Remedy> remedies;
    for (const design::SuggestedSetting& setting : design::suggestedSettings(message))
        remedies.push_back({setting.value.empty() ? QObject::tr("Set %1…").arg(toQt(setting.field->name()))
                                                  : QObject::tr("Use %1").arg(toQt(setting.value)),
                            [&tools, node, setting] { takeSuggestion(tools.bridge, node, setting); }});
    if (design::suggestsRebuild(message))
        remedies.push_back(
            {QObject::tr("Rebuild in full…"), [&tools, node] { tools.actions.rebuild(node); }});
    return remedies;
}

} // namespace daybook
