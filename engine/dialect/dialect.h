#pragma once

#include "batch/batch_set.h"
#include "connection/connection.h"
#include "dialect/relation.h"
#include "dialect/table_options.h"
#include "dialect/target.h"
#include "sql/flavour.h"

#include <span>

namespace daybook {

using Statements = std::vector<std::string>;

/// How a warehouse can replace whole partitions.
enum class PartitionSwap { None, NativeTables, CopyJobs };

struct Capabilities {
    bool transactions = true;        ///< Without them, `replaceRows` is one atomic statement.
    bool transactionalDdl = true;    ///< Without it, DDL commits whatever is open.
    bool stagesInTransaction = true; ///< `createStage` leaves an open transaction open.
    bool sessionStages = true;       ///< A stage belongs to its session, and goes with it.
    bool rereadsStages = false; ///< One query may name a stage twice, and asks only the subqueries it needs.
    bool sessionLocks = false;  ///< A table's lock belongs to the session, and so outlasts DDL's commits.
    bool microbatchKeys = true; ///< A microbatch model's unique_key counts.
    bool microbatchNeedsKey = false; ///< dbt refuses a microbatch model without one.
    bool grants = true;
    bool typedColumns = true;      ///< A column's declared type binds its values.
    bool scripts = false;          ///< Variables can be declared, and last for one script only.
    bool ingestionTime = false;    ///< A table can be partitioned by when its rows arrived.
    bool partitionFilters = false; ///< A table can refuse a statement that does not filter its partitions.
    bool mergesByDefault = false;  ///< dbt's default incremental_strategy is merge, not delete+insert.
    bool overwritesTables = false; ///< dbt's insert_overwrite replaces the whole table.
    bool scansCostMoney = false;
    PartitionSwap partitions = PartitionSwap::None;
    int maxWriters = 0; ///< Batches of one table at once; 0 for no limit.
};

/// Statements that change a table's rows together, and keep every other writer of it waiting.
struct Transaction {
    Statements begin;
    Statements commit;
    Statements rollback;
};

/// Statements that put the model's zone on a session, and take it off again.
struct ZoneSwitch {
    Statements enter;
    Statements leave;
};

/// dbt's merge strategy. Predicates may name DBT_INTERNAL_DEST and DBT_INTERNAL_SOURCE.
struct Merge {
    Relation table;
    Relation stage;
    std::vector<std::string> columns;       ///< Quoted.
    std::vector<std::string> updateColumns; ///< Quoted.
    std::vector<std::string> keys;          ///< SQL, as the user wrote them.
    std::vector<std::string> predicates;
    std::vector<Column> stageColumns; ///< Empty where it is not known.
    std::vector<Column> tableColumns; ///< Empty where it is not known, or is to be the stage's.
};

/// What metadata says of one partition.
struct PartitionRows {
    std::optional<Batch> batch; ///< Nullopt for rows with a NULL time, or not yet in a partition.
    std::int64_t rows = 0;
    std::string modified; ///< Changes whenever the partition is written.
};

/// Staged rows that are to replace partitions.
struct PartitionWrite {
    Relation table;
    Relation stage;
    Relation family;                  ///< What partitions that are tables are named after.
    std::string token;                ///< Makes those names unique.
    std::vector<std::string> columns; ///< Quoted.
    std::string field;
    Timeline timeline;
    BatchSet batches;
};

/// A count of rows for each value of a key that has few.
struct GroupedCount {
    std::string key;
    std::string from;
    std::string where;                 ///< Empty for all rows.
    std::vector<std::string> measures; ///< Further aggregates.
};

/// What decides whether a table is worth indexing on some columns.
struct IndexNeed {
    std::int64_t rows = 0; ///< A guess, without a scan.
    bool indexed = false;  ///< An index serves each of the columns already.
};

enum class SeedType { Text, Integer, Number, Boolean, Date, Timestamp };

struct SeedCell {
    std::optional<std::string> value; ///< Unless it is Text, in the form that SQL has for the type.
    SeedType type = SeedType::Text;
    std::string declaredType; ///< Where the user chose the column's.
};

/// What a warehouse's SQL and catalog are like. Immutable. Only the functions that take a connection talk to
/// the warehouse, and none of those changes it. A statement's `select` may end in a comment, never in `;`.
class Dialect {
public:
    virtual ~Dialect() = default;

    virtual const Target& target() const = 0;
    virtual Capabilities capabilities() const = 0;
    virtual sql::Flavour flavour() const = 0;
    /// The profile's database and schema, whichever of its keys name them, and the warehouse's default
    /// quoting.
    virtual Relation home() const = 0;
    /// The adapter names that `adapter.dispatch` tries before `default`, most specific first.
    virtual std::vector<std::string> adapterNames() const = 0;
    virtual Result<std::unique_ptr<Connection>> connect(Access access, std::stop_token stop) const = 0;

    virtual std::string quote(std::string_view identifier) const = 0;
    virtual std::string literal(std::string_view text) const = 0;
    virtual std::string render(const Relation& relation) const = 0;
    virtual std::size_t maxIdentifierBytes() const = 0;
    /// The expression's value as text, with its offset if it is an instant.
    virtual std::string asText(std::string_view expression) const = 0;

    virtual std::string remainder(std::string_view expression, std::int64_t divisor) const = 0;

    /// The one test for "this row is in the window": input filters, deletes and counts all use it.
    virtual std::string inWindow(const TimeColumn& column, const Window& window,
                                 const TimeZone& zone) const = 0;
    /// A cheap expression to group by, whose values Timeline::batchOfKey reads and that puts each row in the
    /// batch that `inWindow` does. It may be finer than the grain. NULL for a NULL or unreadable time.
    virtual std::string batchKey(const TimeColumn& column, const Timeline& timeline) const = 0;
    /// Gives rows of the key as daybook_batch, the count as daybook_rows, and the measures.
    virtual std::string countByKey(const GroupedCount& count) const = 0;
    /// The value that a column of this type would keep of a time, unless it keeps all as they are.
    virtual std::optional<std::string> asStored(std::string_view time, const Column& column) const = 0;
    /// An expression that is equal where the column's values are, hardly ever otherwise, and quick to sort.
    virtual std::string fingerprint(const std::string& sql, const Column& column) const = 0;
    /// An aggregate over all the columns that changes when any row does, whatever the rows' order.
    virtual std::string checksum(std::span<const Column> columns) const = 0;
    virtual ZoneSwitch switchZone(const TimeZone& zone) const = 0;
    /// Whether the session turns instants into dates by UTC, all year round.
    virtual Result<bool> sessionIsUtc(Connection& connection, std::stop_token stop) const = 0;

    /// The identifiers in the relation's schema, as the catalog spells them; nullopt if there is no such
    /// schema.
    using SchemaListing = std::map<std::string, RelationKind, std::less<>>;
    virtual Result<std::optional<SchemaListing>> listSchema(Connection& connection, const Relation& relation,
                                                            std::stop_token stop) const = 0;
    /// The schemas of the target's database that hold users' tables, in order.
    virtual Result<std::vector<std::string>> listSchemas(Connection& connection,
                                                         std::stop_token stop) const = 0;
    /// The relation's identifier as the catalog would spell it.
    virtual std::string catalogName(const Relation& relation) const = 0;
    /// Empty if there is no such relation.
    virtual Result<std::vector<Column>> columns(Connection& connection, const Relation& relation,
                                                std::stop_token stop) const = 0;
    /// The columns that a query would give, without computing its rows. Needs a session with Access::Write,
    /// as it may make and drop a temporary table.
    virtual Result<std::vector<Column>> describe(Connection& connection, std::string_view select,
                                                 std::stop_token stop) const = 0;
    /// Whether `select`, a filter on one relation, would read all of it for want of an index.
    virtual Result<bool> readsWhole(Connection& connection, std::string_view select,
                                    std::stop_token stop) const = 0;

    /// Row counts from metadata, without a scan. Nullopt unless the warehouse keeps them, and the table is
    /// partitioned by `column` so that no partition spans two of the timeline's batches.
    virtual Result<std::optional<std::vector<PartitionRows>>>
    partitionRows(Connection& connection, const Relation& table, const std::string& column,
                  const Timeline& timeline, std::stop_token stop) const = 0;
    /// Gives one value: the server's name and version.
    virtual std::string versionQuery() const = 0;

    /// Safe when another session does the same at once.
    virtual Statements createSchema(const Relation& relation) const = 0;
    virtual std::string createView(const Relation& view, std::string_view select) const = 0;
    virtual Statements createTable(const Relation& table, std::string_view select,
                                   const TableOptions& options) const = 0;
    /// An empty table with the stage's columns, unless it exists.
    virtual Statements createTableLike(const Relation& table, const Relation& stage,
                                       std::span<const Column> columns,
                                       const TableOptions& options) const = 0;
    /// Does nothing where the table has such an index, whatever its name.
    virtual Statements createIndex(const Relation& table, const Index& index) const = 0;
    /// The index that a new table needs to find a range of the column, where that is not `indexBlocks`.
    virtual std::optional<Index> rangeIndex(const std::string& column) const = 0;
    /// Notes which of a long table's blocks hold which values of the named columns, or brings such notes up
    /// to date. Runs inside `transaction(table)`, and does nothing where it may not.
    virtual Statements indexBlocks(const Relation& table, std::span<const std::string> columns) const = 0;
    /// Only where there is `indexBlocks`.
    virtual Result<IndexNeed> indexNeed(Connection& connection, const Relation& table,
                                        std::span<const std::string> columns, std::stop_token stop) const = 0;
    /// Does nothing where the relation is absent.
    virtual std::string drop(const Relation& relation, RelationKind kind) const = 0;
    virtual std::string addColumn(const Relation& table, const Column& column) const = 0;
    virtual std::string dropColumn(const Relation& table, const Column& column) const = 0;
    virtual Statements retypeColumn(const Relation& table, const Column& column) const = 0;
    /// Makes the grantees of each named privilege exactly those given.
    virtual Result<Statements> applyGrants(Connection& connection, const Relation& relation,
                                           RelationKind kind, const Grants& grants,
                                           std::stop_token stop) const = 0;

    /// Where the rows bound for `table` wait to be checked. `name` must be unique among the session's stages,
    /// and among all runs' where stages outlive sessions.
    virtual Relation stageRelation(const Relation& table, const std::string& name) const = 0;
    virtual Statements createStage(const Relation& stage, std::string_view select,
                                   const TableOptions& options) const = 0;
    /// Never drops a permanent table of the same name.
    virtual std::string dropStage(const Relation& stage) const = 0;

    /// The lock is on the name, so the table need not exist yet.
    virtual Transaction transaction(const Relation& table) const = 0;
    /// Deletes the table's rows that match `where`, then inserts all the stage's. Columns are quoted.
    /// `where` is given the prefix, empty or ending in a dot, by which to name the table's columns.
    /// Without a `where` nothing is deleted, and without columns they are taken in the stage's order.
    virtual Statements replaceRows(const Relation& table, const Relation& stage,
                                   std::span<const std::string> columns,
                                   const std::function<std::string(std::string_view)>& where) const = 0;
    /// The start of a DELETE whose WHERE has a subquery.
    virtual std::string deleteFrom(const Relation& table) const = 0;
    /// Tests whether a row's keys are among those of `source`, a relation or a query in parentheses. Only its
    /// rows that meet `condition` count, if there is one, which calls them DBT_INTERNAL_SOURCE.
    virtual std::string keysAmong(const Merge& merge, std::string_view source,
                                  std::string_view condition) const = 0;
    /// Deletes the table's rows whose keys are in the stage and that match the predicates.
    virtual std::string deleteKeys(const Merge& merge) const = 0;
    virtual Statements merge(const Merge& merge) const = 0;

    /// For a partitioning that a query cannot make a table with: PostgreSQL's own, and BigQuery's by
    /// ingestion time. The table is empty, and has the columns given of those of the stage.
    virtual Statements createPartitionedTable(const Relation& table, const Relation& stage,
                                              std::span<const Column> columns,
                                              const TableOptions& options) const = 0;
    /// Replaces partitions of such a table.
    virtual Statements writePartitions(const PartitionWrite& write) const = 0;

    /// Puts `built` in the place of `live`, which is of the kind given if it exists. Readers see the old or
    /// the new, and the grants and views on `live` survive. A view that cannot, as it reads a column that is
    /// gone, fails the swap unless it is among those `rebuiltLater`. Runs inside `transaction(live)`.
    virtual Statements swapTable(const Relation& live, std::optional<RelationKind> liveKind,
                                 const Relation& built, std::span<const Relation> rebuiltLater,
                                 const TableOptions& options) const = 0;
    /// Likewise, for a view that is yet to be made.
    virtual Statements replaceView(const Relation& live, std::optional<RelationKind> liveKind,
                                   std::string_view select, std::span<const Relation> rebuiltLater) const = 0;

    virtual std::string seedType(SeedType type) const = 0;
    /// Adds a row to `rows`, which is text for `insertSeedRows`.
    virtual void addSeedRow(std::string& rows, std::span<const SeedCell> cells) const = 0;
    virtual std::string insertSeedRows(const Relation& table, std::string_view rows) const = 0;
};

/// The relation with a suffix on its identifier, which is first cut between characters so that the suffix
/// fits.
Relation suffixed(const Dialect& dialect, Relation relation, std::string_view suffix);

/// Nothing for a zone that the model does not name, as its sessions stay in the server's.
ZoneSwitch switchIfNamed(const Dialect& dialect, const TimeZone& zone);

/// A batch's id as its digits alone, which is how partitions are named: 20240402.
std::string partitionId(const Timeline& timeline, Batch batch);

/// A type that Daybook cannot reach still gets a dialect that compiles; its `connect` says so by name.
/// Registers the target's secrets.
Result<std::shared_ptr<const Dialect>> makeDialect(const Target& target);

} // namespace daybook
