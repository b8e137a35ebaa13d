#pragma once

#include "ui/editor/sql_view.h"
#include "ui/preview/preview.h"
#include "ui/theme/banner.h"
#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"

#include <QScrollArea>
#include <QStackedWidget>

#include <array>

namespace daybook {

/// The preview's SQL, with how each input is read and any advice.
class CompiledView : public QWidget {
    Q_OBJECT
public:
    explicit CompiledView(Preview& preview);

private:
    void refresh();
    void showNothing();
    void showStatus();
    void showSql(const Preview::Good& good);
    void showInputs(const Preview::Good& good);
    void showAdvice();
    void jumpToSource(int position);

    Preview& m_preview;
    Bridge& m_bridge;
    Banner* m_status;
    std::array<Banner*, 2> m_advice;
    QStackedWidget* m_pages;
    EmptyState* m_empty;
    SqlView* m_sql;
    QScrollArea* m_inputs;
    QStringList m_inputCaptions;
    std::size_t m_blankBytes = 0; ///< Left by `config()` before the SQL, and not shown.
    std::string m_shownNode;
};

} // namespace daybook
