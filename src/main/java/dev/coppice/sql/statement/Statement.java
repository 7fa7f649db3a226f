package dev.coppice.sql.statement;

import dev.coppice.common.Position;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Rel;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Describes a statement other than a bare query. Its names are resolved and its types checked, and nothing has run. */
public sealed interface Statement {
    /** As a job's statistics spell it, such as {@code CREATE_TABLE_AS_SELECT}. */
    String type();

    /** What CREATE does where the name is taken. */
    enum IfTaken {
        FAIL,
        REPLACE,
        SKIP
    }

    /** The rows have the target's stored columns. */
    record Insert(Table target, Rel rows) implements Statement {
        @Override
        public String type() {
            return "INSERT";
        }
    }

    /**
     * UPDATE, DELETE or MERGE.
     *
     * @param changes a row for each change: an action's ordinal, the file and the place in it of the old row,
     *     and then the new row's stored columns
     * @param billed what BigQuery reads for the statement, which is every column of the rows that it may rewrite
     * @param refusesRepeats whether it is an error to change one row twice
     */
    record Change(String type, Table target, Rel changes, Rel billed, boolean refusesRepeats) implements Statement {
        public static final int ACTION = 0;
        public static final int FILE = 1;
        public static final int ROW = 2;
        public static final int FIRST_VALUE = 3;
    }

    record Truncate(Table target) implements Statement {
        @Override
        public String type() {
            return "TRUNCATE_TABLE";
        }
    }

    /**
     * Any kind of table, or a view.
     *
     * @param rows those of AS SELECT
     * @param origin the table whose files it shares
     */
    record CreateTable(
            String type,
            Table table,
            IfTaken ifTaken,
            @Nullable Rel rows,
            @Nullable Table origin) implements Statement {}

    /** @param hasFolderColumns whether WITH PARTITION COLUMNS was given; {@code folderColumns} is its list, if any */
    record FileInput(FileSource source, boolean hasFolderColumns, List<Column> folderColumns) {}

    /** The schema is empty where it is to be detected. */
    record CreateExternalTable(TableId id, IfTaken ifTaken, Schema schema, TableOptions options, FileInput input)
            implements Statement {
        @Override
        public String type() {
            return "CREATE_EXTERNAL_TABLE";
        }
    }

    /**
     * The schema is empty where it is the table's own, or is to be detected.
     *
     * @param partition a value in the one partition that the rows are for
     */
    record Load(
            TableId id,
            boolean overwrites,
            @Nullable Literal partition,
            Schema schema,
            LayoutSpec layout,
            TableOptions options,
            FileInput input)
            implements Statement {
        @Override
        public String type() {
            return "LOAD_DATA";
        }
    }

    /** The options are by name, as text. */
    record Export(Rel rows, Map<String, String> options) implements Statement {
        @Override
        public String type() {
            return "EXPORT_DATA";
        }
    }

    record CreateDataset(Dataset dataset, IfTaken ifTaken) implements Statement {
        @Override
        public String type() {
            return "CREATE_SCHEMA";
        }
    }

    /** @param location the one that it must have had, if any is given */
    record UndropDataset(DatasetId id, @Nullable String location, IfTaken ifTaken) implements Statement {
        @Override
        public String type() {
            return "UNDROP_SCHEMA";
        }
    }

    record CreateRoutine(Routine routine, IfTaken ifTaken, boolean temporary) implements Statement {
        @Override
        public String type() {
            return "CREATE_" + ObjectKind.of(routine).general().name();
        }
    }

    /** The alterations apply in turn. They may change the table's id, and its columns' types. */
    record AlterTable(ObjectKind kind, TableId id, boolean ifExists, List<Alteration> alterations)
            implements Statement {
        @Override
        public String type() {
            return "ALTER_" + kind.name();
        }
    }

    record AlterDataset(DatasetId id, boolean ifExists, UnaryOperator<Dataset> change, Position position)
            implements Statement {
        @Override
        public String type() {
            return "ALTER_SCHEMA";
        }
    }

    record Drop(ObjectKind kind, ResourceId id, boolean ifExists, boolean cascades) implements Statement {
        @Override
        public String type() {
            return "DROP_" + kind.name();
        }
    }

    /** The plan gives one BOOL. */
    record Assert(Rel condition, String message) implements Statement {
        @Override
        public String type() {
            return "ASSERT";
        }
    }

    /** GRANT or REVOKE. */
    record Share(String type, ResourceId resource, UnaryOperator<Policy> change) implements Statement {}
}
