#include "ui/lineage/lineage_view.h"
#include "ui/support/shop_window.h"
#include "ui/theme/chip.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>

using namespace daybook;
using namespace daybook::test;

class PreviewTest : public QObject {
    Q_OBJECT

    std::unique_ptr<ShopWindow> shop;

    QWidget* window() { return shop->window.get(); }
    QString sql() { return shop->compiled()->text(); }

    void showBatch(const QString& id) {
        fill(window(), "batch", id);
        press(Qt::Key_Return);
    }

private slots:
    void init() {
        shop = std::make_unique<ShopWindow>();
        shop->open();
    }
    void cleanup() { shop.reset(); }

    void showsAnyBatchFirstOrIncremental() {
        showBatch("2024-10-05");
        click(window(), "Later batch");
        QTRY_VERIFY(sql().contains("'2024-10-06' and '2024-10-07'"));
        QVERIFY(shop->compiled()->isMarked(CodeView::Highlight,
                                           int(shop->compiled()->bytes().find("2024-10-06"))));
        QVERIFY(!shop->compiled()->isMarked(CodeView::Highlight,
                                            int(shop->compiled()->bytes().find("where id"))));
        QTRY_VERIFY(visibleText(window()).contains("stg_sales: filtered on sold_at\nproducts: read whole"));
        click(window(), "First build");
        QTRY_VERIFY(!sql().contains("where id > 0"));
    }

    void aClickLeadsToTheSource() {
        shop->clickText(shop->compiled(), "label");
        QTRY_COMPARE(shop->code()->lineOf(shop->code()->position()), 2);
        click(window(), "products: read whole");
        QCOMPARE(shop->file(), "models/products.sql");
    }

    void followsUnsavedTextInMacrosAndYaml() {
        shop->openFile("label");
        shop->code()->goTo({1, 21});
        type("work");
        QTRY_VERIFY(sql().contains("'workshop'"));
        shop->openFile("stg_sales.yml");
        shop->code()->goTo({4, 19});
        type("re");
        QTRY_VERIFY(sql().contains("resold_at"));
    }

    void keepsTheLastGoodSqlDimmed() {
        const QString before = sql();
        press(Qt::Key_End, Qt::ControlModifier);
        shop->code()->insert("{% if");
        QTRY_VERIFY(shop->compiled()->dimmed());
        QCOMPARE(sql(), before);
        QVERIFY(child(window(), "previewStatus")->isVisible());
        press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_VERIFY(!shop->compiled()->dimmed());
    }

    void aTemplatesQueryIsSentOnlyOnRequest() {
        shop->code()->load(
            "{% set r = run_query('select count(*) * 111 from raw_sales') %}select {{ r.rows[0][0] if r else 'unasked' }}");
        QTRY_VERIFY(findButton(window(), "Resolve"));
        QVERIFY(!sql().contains("333"));
        click(window(), "Resolve");
        QTRY_COMPARE(sql(), "select 333");
    }

    void thePlanWritesNothingAndGoesStaleOnTyping() {
        showBatch("2024-10-06");
        press(Qt::Key_2, Qt::ControlModifier);
        QTRY_VERIFY(child<SqlView>(window(), "plan")->text().contains("insert into"));
        QVERIFY(child<SqlView>(window(), "plan")->text().contains("2024-10-06"));
        QCOMPARE(shop->warehouse.number("select count(*) from sqlite_master where name = 'sales'"), 0);
        press(Qt::Key_E, Qt::ControlModifier);
        type(" ");
        QTRY_VERIFY(visibleText(window()).contains("has changed since this was asked"));
    }

    void rowsAreCopiedAndExported() {
        showBatch("2024-10-06");
        press(Qt::Key_F9);
        auto* table = child<QTableView>(window(), "rows");
        QTRY_COMPARE(rowsOf(table), (QStringList{"2", "3"}));
        clickRow(table, "3");
        press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "3");
        onNextDialog([this](QDialog* dialog) {
            child<QLineEdit>(dialog, "fileNameEdit")
                ->setText(pathText(shop->project.folder().path("out.csv")));
            dialog->accept();
        });
        click(window(), "Export as CSV");
        QTRY_VERIFY(shop->bytesOnDisk("out.csv").endsWith("3,2024-10-06 11:00:00,'=tea,shop\r\n"));
    }

    void anEndlessQueryIsCancelled() {
        shop->code()->load(
            "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n");
        shop->settle();
        press(Qt::Key_F9);
        click(shop->parts().rows, "Cancel");
        shop->code()->load("select 5");
        shop->settle();
        click(shop->parts().rows, "Show rows");
        QTRY_COMPARE(rowsOf(child<QTableView>(window(), "rows")), QStringList{"5"});
    }

    void theFormEditsTheTextUndoably() {
        const QString before = shop->code()->text();
        press(Qt::Key_4, Qt::ControlModifier);
        choose(window(), "batch_size", "hour");
        QTRY_COMPARE(shop->code()->text(), QString(before).replace("'day'", "'hour'"));
        QTRY_COMPARE(child<QLineEdit>(window(), "batch")->text().size(), 13);
        shop->code()->setFocus();
        press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE(child<QComboBox>(window(), "batch_size")->currentText(), "day");
        fill(window(), "lookback", "many");
        press(Qt::Key_Return);
        QVERIFY(visibleText(window()).contains("lookback takes a whole number"));
        QCOMPARE(shop->code()->text(), before);
    }

    void aFlagThatIsNotSetShowsItsDefault() {
        press(Qt::Key_4, Qt::ControlModifier);
        auto* index = child<QCheckBox>(window(), "daybook_index");
        QTRY_VERIFY(index->isChecked());
        QVERIFY(!child<QCheckBox>(window(), "daybook_checksum")->isChecked());
        index->click();
        QTRY_VERIFY(shop->code()->text().contains("'daybook_index': false"));
    }

    void theFormEditsYamlAndLeavesComputedValues() {
        press(Qt::Key_4, Qt::ControlModifier);
        shop->code()->changeTo(
            shop->code()->text().replace("'2024-10-01'", "var('b', '2024-10-02')").toStdString());
        QTRY_COMPARE(child<QLineEdit>(window(), "begin")->text(), "2024-10-02");
        QVERIFY(!child(window(), "begin")->isEnabled());
        clickRow(child<QListView>(window(), "models"), "stg_sales");
        QCOMPARE(child<Chip>(window(), "event_timeOrigin")->text(), "stg_sales.yml");
        fill(window(), "event_time", "paid_at");
        press(Qt::Key_Return);
        QTRY_VERIFY(shop->code()->text().contains("event_time: paid_at # when"));
    }

    void adviceIsTakenWithOneClick() {
        std::filesystem::remove(shop->project.folder().path("models/stg_sales.yml"));
        QTRY_VERIFY(visibleText(window()).contains("stg_sales has no event_time"));
        click(window(), "Use sold_at");
        QTRY_VERIFY(visibleText(window()).contains("stg_sales: filtered on sold_at"));
        press(Qt::Key_S, Qt::ControlModifier);
        QTRY_VERIFY(shop->bytesOnDisk("models/stg_sales.yml").contains("event_time: sold_at"));
    }

    void lineageOpensAndRunsModels() {
        press(Qt::Key_3, Qt::AltModifier);
        auto* view = child<LineageView>(window());
        QTRY_COMPARE(view->cards().size(), 4);
        const auto pointOf = [&](const char* node) {
            return view->mapFromScene((*std::ranges::find(view->cards(), node, &LineageCard::node))->pos());
        };
        const int spread = pointOf("model.shop.sales").x() - pointOf("model.shop.products").x();
        click(window(), "Zoom out");
        QVERIFY(pointOf("model.shop.sales").x() - pointOf("model.shop.products").x() < spread);

        const QPoint sales = pointOf("model.shop.sales");
        QContextMenuEvent menu(QContextMenuEvent::Mouse, sales, view->mapToGlobal(sales));
        QCoreApplication::sendEvent(view->viewport(), &menu);
        clickMenuItem("Build");
        QTRY_VERIFY(shop->parts().tools.runs.report());
        QCOMPARE(shop->warehouse.count("sales"), 3);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, pointOf("model.shop.products"));
        QCOMPARE(shop->file(), "models/products.sql");
    }
};

DAYBOOK_UI_TEST(PreviewTest)
#include "preview_test.moc"
