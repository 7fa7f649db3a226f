package dev.coppice.access;

import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.version.Log;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.MemberId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableVersion;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records a right that some work was found to have. It is checked again when the work commits, and whenever its rows
 * are read. It follows a table or a column that has been renamed since.
 */
public sealed interface Need {

    ResourceId resource();

    /** Throws if the user no longer has it. */
    void check(Access access);

    /** Whether it let the user learn something, rather than change it. */
    default boolean isRead() {
        return true;
    }

    record Permit(Permission permission, ResourceId resource) implements Need {
        @Override
        public void check(Access access) {
            if (!wentWithItsDataset(resource, access)) {
                access.check(permission, resource);
            }
        }

        @Override
        public boolean isRead() {
            return Role.DATA_VIEWER.has(permission) || permission == Permission.JOBS_LIST_ALL;
        }
    }

    /** @param view the one whose own text names the table */
    record Rows(TableId resource, UUID key, @Nullable Table view) implements Need {
        @Override
        public void check(Access access) {
            if (!wentWithItsDataset(resource, access)) {
                access.checkRead(tableNow(resource, key, access).map(Table::id).orElse(resource), view);
            }
        }
    }

    /** @param policy the table's own at the time */
    record Columns(TableId resource, UUID key, List<Column> columns, Policy policy) implements Need {

        /** @param snapshot the one that the table is from */
        public static Columns of(Table table, List<Column> columns, Snapshot snapshot) {
            // An earlier version may lack today's key, which must not be taken to mean that the grants went with it.
            return new Columns(
                    table.id(),
                    table.key(),
                    columns,
                    table.pastRestrictions().isEmpty()
                            ? snapshot.policyWithTags(table.id())
                            : Policy.NONE.withRestrictedColumns(table.pastRestrictions()));
        }

        @Override
        public void check(Access access) {
            Optional<Table> now = tableNow(resource, key, access);
            TableId id = now.map(Table::id).orElse(resource);
            Optional<Table> same = now.filter(table -> table.key().equals(key));
            if (same.isEmpty()) {
                checkSuccessor(access, id);
            }
            Set<String> denied = access.deniedColumns(id);
            if ((denied.isEmpty() && policy.restrictedColumns().isEmpty())
                    || access.allows(Permission.RESTRICTED_COLUMNS_GET, id)) {
                return;
            }
            Map<Integer, String> names = namesIn(same);
            // A table's grants go with it, which revokes nothing.
            boolean grantWent = names.isEmpty()
                    && policy.grants().stream()
                            .anyMatch(grant -> grant.role().has(Permission.RESTRICTED_COLUMNS_GET)
                                    && grant.reaches(access.user().name()));
            for (Column column : columns) {
                String name = names.getOrDefault(column.id(), column.name());
                boolean wentWhileRestricted = !names.containsKey(column.id()) && policy.restricts(name) && !grantWent;
                if (wentWhileRestricted || denied.contains(Names.fold(name))) {
                    throw Access.denied(id, name);
                }
            }
        }

        /** A rewrite or a replacement gives a table a new key. Only its history tells what became of these columns. */
        private void checkSuccessor(Access access, TableId namesake) {
            Snapshot snapshot = access.snapshot();
            if (columns.isEmpty() || !resource.isLasting() || !snapshot.exists(resource.datasetId())) {
                return;
            }
            for (Table table : snapshot.tables(resource.datasetId())) {
                TableId id = table.id();
                boolean mayDeny = id.equals(namesake)
                        ? !access.allows(Permission.RESTRICTED_COLUMNS_GET, id)
                        : !access.deniedColumns(id).isEmpty();
                if (mayDeny) {
                    snapshot.timeline(id, Instant.EPOCH)
                            .steps()
                            .flatMap(step -> Stream.ofNullable(step.before()))
                            .filter(version -> version.table().key().equals(key))
                            .findFirst()
                            .ifPresent(last -> checkIn(last, id));
                }
            }
        }

        private void checkIn(TableVersion version, TableId id) {
            Map<Integer, String> names = namesIn(Optional.of(version.table()));
            for (Column column : columns) {
                String name = names.getOrDefault(column.id(), column.name());
                if (version.restrictedColumns().contains(Names.fold(name))) {
                    throw Access.denied(id, name);
                }
            }
        }

        private static Map<Integer, String> namesIn(Optional<Table> table) {
            return table.stream()
                    .flatMap(found -> found.schema().columns().stream())
                    .collect(Collectors.toMap(Column::id, Column::name));
        }
    }

    /**
     * A deleted table, whose name may be another's by now.
     *
     * @param restricted the restricted columns that were read
     */
    record Deleted(TableId resource, UUID deletion, Permission permission, List<String> restricted) implements Need {
        /** Once it is restored or erased its grants have gone, which revokes nothing from those still in its project. */
        @Override
        public void check(Access access) {
            Optional<Deletion> kept = access.snapshot()
                    .deletions()
                    .newestFirst()
                    .map(Log.Entry::value)
                    .filter(each -> each.id().equals(deletion))
                    .findFirst();
            if (kept.isPresent()) {
                check(access, kept.get());
            } else if (!access.maySee(resource.projectId())) {
                access.check(permission, resource);
            }
        }

        public void check(Access today, Deletion kept) {
            Access access = new Access(today.user(), today.snapshot().guarding(kept));
            access.check(permission, resource);
            if (!restricted.isEmpty() && !access.allows(Permission.RESTRICTED_COLUMNS_GET, resource)) {
                throw Access.denied(resource, restricted.get(0));
            }
        }
    }

    /** The files of an external table. */
    record Bucket(String name) implements Need {
        @Override
        public ResourceId resource() {
            return new ProjectId(name);
        }

        @Override
        public void check(Access access) {
            access.checkBucket(Permission.TABLES_GET_DATA, name, "gs://" + name + "/");
        }
    }

    /** The same table under whatever name it has now, or else the one that has taken its place. */
    private static Optional<Table> tableNow(TableId id, UUID key, Access access) {
        Snapshot snapshot = access.snapshot();
        Optional<Table> named = snapshot.findTable(id);
        if (named.filter(table -> table.key().equals(key)).isPresent() || !snapshot.exists(id.datasetId())) {
            return named;
        }
        return snapshot.tables(id.datasetId()).stream()
                .filter(table -> table.key().equals(key))
                .findFirst()
                .or(() -> named);
    }

    /** A dataset's grants go with it, which revokes nothing from those who are still in its project. */
    private static boolean wentWithItsDataset(ResourceId resource, Access access) {
        ResourceId dataset = resource instanceof MemberId member ? member.datasetId() : resource;
        return dataset instanceof DatasetId
                && !access.snapshot().exists(dataset)
                && access.maySee(resource.projectId());
    }
}
