package dev.coppice.metadata;

import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.stream.Stream;

/** Declares the columns of the files in {@link RowChanges#edits()}. Their ids and the actions' ordinals are stored. */
public final class EditFiles {
    /** An {@link Action}'s ordinal. */
    public static final Column ACTION = Column.of(1_000_001, "$action", ScalarType.INT64);

    /** The old row's {@link Column#FILE_NAME}; NULL for an insertion. */
    public static final Column FILE = Column.of(1_000_002, "$file", ScalarType.STRING);

    /** The old row's {@link Column#FILE_ROW}; NULL for an insertion. */
    public static final Column ROW = Column.of(1_000_003, "$row", ScalarType.INT64);

    public enum Action {
        INSERT,
        UPDATE,
        DELETE
    }

    private EditFiles() {}

    public static boolean isOwn(Column column) {
        return column.id() >= ACTION.id() && column.id() <= ROW.id();
    }

    /** Those three, and then the new row's stored columns under their own ids and names. A deletion's are NULL. */
    public static Schema schemaFor(Table table) {
        List<Column> columns = Stream.concat(
                        Stream.of(ACTION, FILE, ROW), table.layout().storedColumns(table.schema()).stream())
                .map(column -> Column.of(column.id(), column.name(), column.type()))
                .toList();
        return new Schema(columns, ROW.id());
    }
}
