package dev.coppice.format.typed;

import dev.coppice.metadata.Column;
import dev.coppice.vector.Vector;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field as a file declares it.
 *
 * @param defaults stand in for it in other files, which lack it
 */
public record FileField(
        String name,
        FileType type,
        boolean required,
        String description,
        @Nullable Defaults defaults) {
    /** Repeats a field's default value. */
    public interface Defaults {
        /** @param absent the rows that stay NULL, since the struct around them is */
        Vector repeat(int size, BitSet absent) throws IOException;
    }

    public FileField(String name, FileType type) {
        this(name, type, false, "", null);
    }

    /** What the fields are called in a table that has these columns. */
    static List<String> names(List<FileField> fields, List<Column> known) {
        return FieldNames.of(fields.stream().map(FileField::name).toList(), Column.rowType(known));
    }
}
