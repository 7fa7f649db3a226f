package dev.coppice.catalog.repository;

import dev.coppice.catalog.store.Documents;
import dev.coppice.catalog.store.Inserts;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import java.util.List;
import java.util.Set;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("POLICY")
record PolicyRow(@Id Key id, String grants, String restrictedColumns) {
    interface Repository extends ListCrudRepository<PolicyRow, Key>, Inserts<PolicyRow> {}

    enum Kind {
        PROJECT,
        DATASET,
        TABLE,
        ROUTINE
    }

    record Key(Kind kind, String project, String dataset, String name) {
        static Key of(ResourceId id) {
            if (id instanceof TableId table) {
                return new Key(Kind.TABLE, table.project(), table.dataset(), table.table());
            }
            if (id instanceof RoutineId routine) {
                return new Key(Kind.ROUTINE, routine.project(), routine.dataset(), routine.routine());
            }
            return id instanceof DatasetId dataset
                    ? new Key(Kind.DATASET, dataset.project(), dataset.dataset(), "")
                    : new Key(Kind.PROJECT, id.projectId().project(), "", "");
        }
    }

    static PolicyRow of(ResourceId resource, Policy policy) {
        return new PolicyRow(
                Key.of(resource), Documents.write(policy.grants()), Documents.write(policy.restrictedColumns()));
    }

    ResourceId resource() {
        return switch (id.kind) {
            case PROJECT -> new ProjectId(id.project);
            case DATASET -> new DatasetId(id.project, id.dataset);
            case TABLE -> new TableId(id.project, id.dataset, id.name);
            case ROUTINE -> new RoutineId(id.project, id.dataset, id.name);
        };
    }

    Policy toPolicy() {
        return new Policy(
                List.of(Documents.read(grants, Grant[].class)),
                Set.of(Documents.read(restrictedColumns, String[].class)));
    }
}
