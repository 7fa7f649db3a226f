package dev.coppice.infoschema;

import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.KeyConstraint;
import dev.coppice.metadata.KeyConstraints;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of primary and foreign keys. */
final class KeyViews {
    private record Key(Table table, KeyConstraint key) {
        TableId name() {
            return table.id().datasetId().table(table.id().table() + "." + key.name());
        }

        List<String> columns() {
            return KeyConstraints.columnNames(key, table);
        }
    }

    /** The places are from 1: in the key itself, and in the primary key that it references. */
    private record KeyColumn(
            Key owner, String name, int place, @Nullable Integer referencedPlace) {}

    /** A column of a primary key, and that key or a foreign key that references it. */
    private record UsedColumn(Key user, String name) {
        TableId table() {
            return Objects.requireNonNullElse(user.key.references(), user.table.id());
        }
    }

    private KeyViews() {}

    static List<MetadataView<?>> all() {
        return List.of(
                new MetadataView<>("TABLE_CONSTRAINTS", Qualifier.EITHER, KeyViews::keys)
                        .names("constraint", Key::name)
                        .names("table", row -> row.table.id())
                        .text("constraint_type", row -> row.key.references() == null ? "PRIMARY KEY" : "FOREIGN KEY")
                        .flag("is_deferrable", row -> false)
                        .flag("initially_deferred", row -> false)
                        .flag("enforced", row -> false),
                new MetadataView<>("KEY_COLUMN_USAGE", Qualifier.EITHER, KeyViews::keyColumns)
                        .names("constraint", row -> row.owner.name())
                        .names("table", row -> row.owner.table.id())
                        .text("column_name", KeyColumn::name)
                        .integer("ordinal_position", KeyColumn::place)
                        .integer("position_in_unique_constraint", KeyColumn::referencedPlace),
                new MetadataView<>("CONSTRAINT_COLUMN_USAGE", Qualifier.EITHER, KeyViews::usedColumns)
                        .names("table", UsedColumn::table)
                        .text("column_name", UsedColumn::name)
                        .names("constraint", row -> row.user.name()));
    }

    private static Stream<Key> keys(Extent extent) {
        return extent.tables().flatMap(table -> table.options().keys().stream().map(key -> new Key(table, key)));
    }

    private static Stream<KeyColumn> keyColumns(Extent extent) {
        return keys(extent).flatMap(owner -> {
            List<String> columns = owner.columns();
            List<Integer> referenced = referencedPlaces(owner.key, extent);
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> new KeyColumn(
                            owner, columns.get(i), i + 1, referenced.isEmpty() ? null : referenced.get(i)));
        });
    }

    /** None for a primary key, or where the user may not see the referenced table. */
    private static List<Integer> referencedPlaces(KeyConstraint key, Extent extent) {
        return Optional.ofNullable(key.references())
                .filter(id -> extent.session().accessControl().relyOn(Permission.TABLES_GET, id))
                .flatMap(extent.session().snapshot()::findTable)
                .flatMap(parent -> KeyConstraints.primary(parent).map(primary -> new Key(parent, primary)))
                .map(primary -> primary.columns().stream().map(Names::fold).toList())
                .map(primary -> key.referencedColumns().stream()
                        .map(name -> primary.indexOf(Names.fold(name)) + 1)
                        .toList())
                .orElse(List.of());
    }

    private static Stream<UsedColumn> usedColumns(Extent extent) {
        return keys(extent)
                .flatMap(user -> (user.key.references() == null ? user.columns() : user.key.referencedColumns())
                        .stream().map(name -> new UsedColumn(user, name)));
    }
}
