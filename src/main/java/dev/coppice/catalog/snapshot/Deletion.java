package dev.coppice.catalog.snapshot;

import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Revision;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Keeps a deleted table, or a deleted dataset with all that was in it, until its window has passed.
 *
 * @param contents the dataset's settings at the time, and what went. It has no tables: each is its history, whose last
 *     revision deleted it.
 * @param policies those of what went
 */
public record Deletion(
        UUID id,
        Instant time,
        Author author,
        ResourceId resource,
        DatasetContents contents,
        Map<ResourceId, Policy> policies) {
    private static final long LEAST_WEIGHT = 8;

    /** As {@link Revision#weight}, without that of its revisions. */
    public long weight() {
        return LEAST_WEIGHT
                + policies.size()
                + contents.routines().values().stream()
                        .mapToLong(routine -> 1L + routine.body().length() / Revision.BYTES_PER_WEIGHT)
                        .sum();
    }

    public Instant keptUntil() {
        return time.plus(contents.dataset().timeTravelWindow());
    }

    public Optional<Timeline> timeline(TableId table, Instant now) {
        return Optional.ofNullable(contents.histories().get(table.table()))
                .filter(history -> table.datasetId().equals(contents.dataset().id()))
                .map(history -> new Timeline(
                        table, null, history, now.minus(contents.dataset().timeTravelWindow())));
    }

    /** Those of all its tables. */
    public Stream<Timeline> timelines(Instant now) {
        return contents.histories().keySet().stream()
                .flatMap(name -> timeline(contents.dataset().id().table(name), now).stream());
    }

    public Deletion with(DatasetContents changed) {
        return new Deletion(id, time, author, resource, changed, policies);
    }

    public Deletion withPolicies(Map<ResourceId, Policy> changed) {
        return new Deletion(id, time, author, resource, contents, changed);
    }
}
