package dev.coppice.console.resource;

import com.google.common.base.Splitter;
import dev.coppice.catalog.commit.Expiry;
import dev.coppice.common.CoppiceException;
import dev.coppice.console.Formats;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Table;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists what Edit details changes in a table besides its labelling, and words what such a change deletes. */
record TableDetails(Instant now) {

    /** Those that the dialog has for this table. A snapshot has a layout, which it cannot change. */
    List<Detail<Table>> of(Table table) {
        return table.definition().isWritable() ? all() : all().subList(0, 1);
    }

    List<Detail<Table>> all() {
        return List.of(
                new Detail<>(
                        "expiration",
                        "table expiration",
                        TableDetails::expirationInput,
                        (table, text) -> table.withOptions(table.options().withExpiration(expiration(text)))),
                new Detail<>(
                        "partitionDays",
                        "partition expiration",
                        table -> Formats.days(table.options().partitionExpiration()),
                        (table, text) -> table.withOptions(table.options().withPartitionExpiration(Detail.days(text)))),
                new Detail<>(
                        "requireFilter",
                        "partition filter",
                        table -> table.options().requirePartitionFilter() ? "on" : "",
                        (table, text) ->
                                table.withOptions(table.options().withRequirePartitionFilter(!text.isEmpty()))),
                new Detail<>(
                        "clustering",
                        "clustering",
                        table -> String.join(",", layout(table).clustering()),
                        (table, text) -> table.withLayout(layout(table)
                                .clusteredBy(Splitter.on(',').omitEmptyStrings().splitToList(text))
                                .resolve(table.schema()))));
    }

    /** A sentence for each way in which the change deletes data, now or at a set time. */
    List<String> losses(Table old, Table changed) {
        List<String> losses = new ArrayList<>();
        expiredPartitions(old, changed)
                .ifPresent(expired -> losses.add("A partition expiration of "
                        + Formats.lifetime(changed.options().partitionExpiration()) + " deletes " + expired
                        + " at once. They stay in the table's History only for the time travel window."));
        Instant end = changed.options().expiration();
        Instant oldEnd = old.options().expiration();
        if (end != null && (oldEnd == null || end.isBefore(oldEnd))) {
            losses.add("At " + Formats.time(end)
                    + (end.isBefore(now.plus(Duration.ofDays(1))) ? ", less than a day from now, " : ", ")
                    + "the expiration deletes " + DeletePrompt.describe(changed) + ".");
        }
        return losses;
    }

    /** Such as "2 of 3 partitions and 60 of 100 rows". */
    Optional<String> expiredPartitions(Table old, Table changed) {
        List<Partition> expired = Expiry.expired(changed, now);
        Duration age = changed.options().partitionExpiration();
        if (expired.isEmpty() || age == null || age.equals(old.options().partitionExpiration())) {
            return Optional.empty();
        }
        return Optional.of(Formats.number(expired.size()) + " of "
                + Formats.count(changed.files().partitions().size(), "partition") + " and "
                + Formats.number(expired.stream().mapToLong(Partition::rows).sum()) + " of "
                + Formats.count(changed.files().rows(), "row"));
    }

    /** The value of a control for a date and a time, in UTC. */
    private static String expirationInput(Table table) {
        Instant expiration = table.options().expiration();
        return expiration == null
                ? ""
                : LocalDateTime.ofInstant(expiration, ZoneOffset.UTC)
                        .withNano(0)
                        .toString();
    }

    private @Nullable Instant expiration(String text) {
        if (text.isEmpty()) {
            return null;
        }
        try {
            Instant expiration = LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
            if (!expiration.isAfter(now)) {
                throw CoppiceException.invalid("The expiration is in the past, which would delete the table at once. "
                        + "It is now " + Formats.time(now) + ".");
            }
            return expiration;
        } catch (DateTimeParseException e) {
            throw CoppiceException.invalid("The expiration must be a date and a time before the year 10000.");
        }
    }

    private static LayoutSpec layout(Table table) {
        return LayoutSpec.of(table.layout(), table.schema());
    }
}
