package dev.coppice.workspace;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.repository.ListCrudRepository;

record Star(@Id @Nullable Long id, String owner, String resource) {
    interface Repository extends ListCrudRepository<Star, Long> {
        List<Star> findByOwner(String owner);

        Optional<Star> findByOwnerAndResource(String owner, String resource);

        void deleteByOwner(String owner);
    }
}
