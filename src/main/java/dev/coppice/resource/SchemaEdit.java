package dev.coppice.resource;

import com.google.common.base.Strings;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a whole schema, as the API and the console state one, as a change to a table's own. Columns are paired by name,
 * so it cannot rename, drop or retype them. One that is stated without parameters keeps its own, since a limit that is
 * lost cannot be set again, and likewise its rounding mode and policy tag. Whether the change is allowed is for
 * {@link TableService} to decide.
 */
public final class SchemaEdit {
    static final String ONLY_SQL_RETYPES = "Only ALTER COLUMN SET DATA TYPE can give a column another type";

    private final TableId table;

    private SchemaEdit(TableId table) {
        this.table = table;
    }

    /** Where no file holds the columns, the stated ones take their place, and keep only their policy tags. */
    public static Schema apply(Table table, Schema stated) {
        return table.definition().hasFiles()
                ? new SchemaEdit(table.id()).merge(table.schema(), stated, "")
                : withTagsOf(table.schema(), stated);
    }

    private static Schema withTagsOf(Schema existing, Schema stated) {
        return new Schema(
                stated.columns().stream()
                        .map(column -> existing.column(column.name())
                                .map(old -> withTagsOf(old, column))
                                .orElse(column))
                        .toList(),
                stated.lastId());
    }

    private static Column withTagsOf(Column old, Column stated) {
        Column tagged = stated.withPolicyTag(tagOf(old, stated));
        return stated.fields().isEmpty()
                ? tagged
                : tagged.withFields(withTagsOf(Schema.of(old.fields()), Schema.of(stated.fields()))
                        .columns());
    }

    private static @Nullable String tagOf(Column old, Column stated) {
        return stated.policyTag() == null ? old.policyTag() : Strings.emptyToNull(stated.policyTag());
    }

    private Schema merge(Schema existing, Schema stated, String prefix) {
        stated.checkStorable();
        Schema merged = existing;
        for (Column column : stated.columns()) {
            Optional<Column> old = existing.column(column.name());
            merged = old.isPresent()
                    ? merged.replacing(merge(old.get(), column, prefix + column.name()))
                    : merged.adding(column);
        }
        for (Column column : existing.columns()) {
            if (stated.column(column.name()).isEmpty()) {
                throw mismatch("Field " + prefix + column.name() + " is missing in new schema");
            }
        }
        return merged;
    }

    private Column merge(Column old, Column stated, String path) {
        FieldTypes.difference(old, stated).ifPresent(difference -> {
            throw mismatch("Field " + path + " " + difference + ". " + ONLY_SQL_RETYPES);
        });
        Column merged = old.withRequired(stated.required())
                .withLimits(stated.limits() == null ? old.limits() : stated.limits())
                .withRounding(stated.rounding() == null ? old.rounding() : stated.rounding())
                .withPolicyTag(tagOf(old, stated))
                .withDescription(stated.description())
                .withDefaultValue(stated.defaultValue());
        return old.fields().isEmpty()
                ? merged
                : merged.withFields(merge(Schema.of(old.fields()), Schema.of(stated.fields()), path + ".")
                        .columns());
    }

    private CoppiceException mismatch(String cause) {
        return CoppiceException.invalid("Provided Schema does not match " + table.describe() + ". " + cause);
    }
}
