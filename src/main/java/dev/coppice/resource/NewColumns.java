package dev.coppice.resource;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Rounding;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Completes a stated schema: a new decimal field takes its table's rounding mode, and a cleared policy tag goes. */
record NewColumns(@Nullable Rounding rounding) {

    /** @param before the columns that are not new */
    static Schema completed(Table table, Schema before) {
        NewColumns columns =
                new NewColumns(Rounding.parse(table.options().storage().get(StorageOption.DEFAULT_ROUNDING_MODE)));
        Schema schema = table.schema();
        if (schema.equals(before)) {
            return schema;
        }
        return new Schema(
                schema.columns().stream()
                        .map(column -> columns.completed(
                                column,
                                table.definition().hasFiles()
                                        ? withId(column.id(), before)
                                        : before.column(column.name())))
                        .toList(),
                schema.lastId());
    }

    private static Optional<Column> withId(int id, Schema schema) {
        return schema.has(id) ? Optional.of(schema.column(id)) : Optional.empty();
    }

    private Column completed(Column column, Optional<Column> old) {
        Column tagged = column.policyTags().isEmpty() ? column.withPolicyTag(null) : column;
        if (column.fields().isEmpty()) {
            return old.isEmpty() && column.isDecimal() && column.rounding() == null
                    ? tagged.withRounding(rounding)
                    : tagged;
        }
        Schema fields = new Schema(old.map(Column::fields).orElse(List.of()), 0);
        return tagged.withFields(column.fields().stream()
                .map(field -> completed(field, fields.column(field.name())))
                .toList());
    }
}
