#pragma once

#include "ui/bridge/bridge.h"
#include "ui/editor/search_field.h"
#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/item_list.h"

namespace daybook {

/// Searches every file of the project.
class SearchPanel : public QWidget {
    Q_OBJECT
public:
    explicit SearchPanel(Bridge& bridge);

    void begin(const QString& text) { m_field->begin(text); }

private:
    void search();
    void present(Result<std::vector<design::SearchHit>> hits);
    void showMessage(const QString& title, const QString& body);

    Bridge& m_bridge;
    SearchField* m_field;
    QLabel* m_count;
    ItemList* m_list;
    EmptyState* m_empty;
    std::vector<design::SearchHit> m_hits;
    Worker m_worker;
};

} // namespace daybook
