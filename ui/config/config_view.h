#pragma once

#include "design/editing/node_settings.h"
#include "ui/preview/preview.h"
#include "ui/theme/banner.h"
#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"

#include <QScrollArea>

namespace daybook {

class SettingRow;

/// The current node's configs as a form. A change is an edit of the text where the value is written.
class ConfigView : public QWidget {
    Q_OBJECT
public:
    explicit ConfigView(Preview& preview);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void change(const design::SettingField& field, const QString& text);
    void goTo(std::string_view key);
    QStringList choicesFor(const design::SettingField& field) const;

    const Preview& m_preview;
    Bridge& m_bridge;
    EmptyState* m_empty;
    QScrollArea* m_form;
    Banner* m_problem;
    std::map<design::SettingField::Group, QLabel*> m_headings;
    std::vector<SettingRow*> m_rows;
};

} // namespace daybook
