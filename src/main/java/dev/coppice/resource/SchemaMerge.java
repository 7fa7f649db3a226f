package dev.coppice.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Carries an edit of a schema over to a later version of that schema, and leaves the rest of that as it is.
 *
 * @param conflicts is told of each part that both have changed, and of its later value, which the edit replaces
 */
public record SchemaMerge(BiConsumer<String, String> conflicts) {

    public Schema apply(Schema original, Schema edited, Schema current) {
        edited.checkStorable();
        return merge(original, edited, current, "");
    }

    private Schema merge(Schema original, Schema edited, Schema current, String prefix) {
        Schema merged = current;
        for (Column column : original.columns()) {
            Optional<Column> now = current.column(column.name());
            if (now.isPresent() && edited.column(column.name()).isEmpty()) {
                merged = merged.dropping(now.get());
            }
        }
        for (Column column : edited.columns()) {
            String path = prefix + column.name();
            Column was = original.column(column.name()).orElse(null);
            Column now = current.column(column.name()).orElse(null);
            if (was == null) {
                // The very same field is there after a save whose answer was lost.
                if (now == null) {
                    merged = merged.adding(column);
                } else if (!column.withId(now.id()).equals(now)) {
                    throw CoppiceException.invalid(
                            "Field " + path + " already exists in schema. It was added meanwhile.");
                }
            } else if (!column.equals(was.withId(column.id()))) {
                if (now == null) {
                    throw CoppiceException.invalid("Field " + path + " was dropped or renamed meanwhile.");
                }
                merged = merged.replacing(merge(was, column, now, path));
            }
        }
        // An external table may read its files by position, so the edit's order counts, where no one else gave another.
        return names(original).equals(names(current)) ? inOrderOf(edited, merged) : merged;
    }

    private Column merge(Column was, Column edited, Column now, String path) {
        if (!edited.name().equals(was.name())) {
            throw CoppiceException.invalid("Field " + path + " already exists in schema, as " + was.name());
        }
        if (FieldTypes.difference(was, edited).isPresent()) {
            return edited.withId(now.id());
        }
        Sides sides = new Sides(was, edited, now);
        String description =
                pick(sides, "description of " + path, Column::description).description();
        Column merged = now.withDescription(description)
                .withRequired(pick(sides, "mode of " + path, FieldTypes::mode).required())
                .withDefaultValue(
                        pick(sides, "default of " + path, column -> Objects.toString(column.defaultValue(), ""))
                                .defaultValue())
                .withRounding(pick(sides, "rounding mode of " + path, column -> Objects.toString(column.rounding(), ""))
                        .rounding())
                .withPolicyTag(pick(
                                sides,
                                "policy tag of " + path,
                                column -> column.policyTag() == null ? "none" : column.policyTag())
                        .policyTag())
                .withLimits((Objects.equals(edited.limits(), was.limits()) ? now : edited).limits());
        return edited.fields().equals(was.fields())
                ? merged
                : merged.withFields(Schema.of(merge(fields(was), fields(edited), fields(now), path + ".")
                                .columns())
                        .columns());
    }

    private record Sides(Column was, Column edited, Column now) {}

    /** The column to take one part from. */
    private Column pick(Sides sides, String words, Function<Column, String> part) {
        String was = part.apply(sides.was);
        String edited = part.apply(sides.edited);
        String now = part.apply(sides.now);
        if (edited.equals(was)) {
            return sides.now;
        }
        if (!now.equals(was) && !now.equals(edited)) {
            conflicts.accept(words, now);
        }
        return sides.edited;
    }

    private static Schema fields(Column column) {
        return Schema.of(column.fields());
    }

    private static List<String> names(Schema schema) {
        return schema.columns().stream().map(Column::name).toList();
    }

    private static Schema inOrderOf(Schema order, Schema schema) {
        return new Schema(
                names(order).stream()
                        .flatMap(name -> schema.column(name).stream())
                        .toList(),
                schema.lastId());
    }
}
