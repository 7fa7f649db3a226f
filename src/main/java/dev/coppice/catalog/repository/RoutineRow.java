package dev.coppice.catalog.repository;

import dev.coppice.catalog.store.Documents;
import dev.coppice.catalog.store.Inserts;
import dev.coppice.common.id.RoutineId;
import dev.coppice.metadata.Routine;
import dev.coppice.type.Type;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("ROUTINE")
record RoutineRow(
        @Id RoutineId id,
        Routine.Kind kind,
        String parameters,
        @Nullable String returnType,
        String body,
        String description,
        Instant created,
        Instant modified) {
    interface Repository extends ListCrudRepository<RoutineRow, RoutineId>, Inserts<RoutineRow> {}

    static RoutineRow of(Routine routine) {
        Type returned = routine.returnType();
        return new RoutineRow(
                routine.id(),
                routine.kind(),
                Documents.write(routine.parameters()),
                returned == null ? null : Documents.write(returned),
                routine.body(),
                routine.description(),
                routine.created(),
                routine.modified());
    }

    Routine toRoutine() {
        return new Routine(
                id,
                kind,
                List.of(Documents.read(parameters, Routine.Parameter[].class)),
                returnType == null ? null : Documents.read(returnType, Type.class),
                body,
                description,
                created,
                modified);
    }
}
