package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Names a table at a moment, as {@code table@millis} does outside SQL.
 *
 * @param millis since 1970 if positive, before now if negative, and 0 for the oldest version
 */
public record TimeDecorator(TableId table, long millis) {
    private static final Pattern MOMENT = Pattern.compile("\\d{1,18}|-0{0,9}[1-9]\\d{0,17}");
    private static final Pattern RANGE = Pattern.compile("-?\\d+-(-?\\d+)?");

    public static boolean isIn(TableId id) {
        return id.table().contains("@");
    }

    /** Empty for a name that has none. */
    public static Optional<TimeDecorator> of(TableId id) {
        if (!isIn(id)) {
            return Optional.empty();
        }
        String[] parts = id.table().split("@", 2);
        if (id.decorator().isPresent()) {
            throw invalid(id, "A partition decorator cannot be combined with a time decorator. Use the whole table.");
        }
        if (RANGE.matcher(parts[1]).matches()) {
            throw CoppiceException.notSupported("The range decorator in " + id);
        }
        if (!MOMENT.matcher(parts[1]).matches()) {
            throw invalid(
                    id, "After the @ come milliseconds since 1970, a negative offset from now in milliseconds, or 0.");
        }
        return Optional.of(new TimeDecorator(id.datasetId().table(parts[0]), Long.parseLong(parts[1])));
    }

    public static void refuseInSql(TableId id) {
        if (isIn(id)) {
            throw CoppiceException.invalidQuery(
                    "Table \"" + id + "\" cannot include decorator. Use FOR SYSTEM_TIME AS OF instead.");
        }
    }

    public static void refuseInDestination(TableId id) {
        if (isIn(id)) {
            throw invalid(id, "A destination cannot have a time decorator, since the past cannot be written to.");
        }
    }

    private static CoppiceException invalid(TableId id, String cause) {
        return CoppiceException.invalid("Invalid table ID \"" + id.table() + "\". " + cause);
    }
}
