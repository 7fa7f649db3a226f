package dev.coppice.rpc;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes the Storage API's names of resources. */
final class Paths {
    private static final Pattern TABLE = Pattern.compile("projects/([^/]+)/datasets/([^/]+)/tables/([^/]+)");

    /** Google's Java client names a default stream with or without "streams/". */
    private static final Pattern WRITE_STREAM =
            Pattern.compile("(" + TABLE + ")/(?:streams/|(?=_default$))(?<name>[^/]+)");

    private Paths() {}

    static TableId table(String path) {
        Matcher parts = TABLE.matcher(path);
        if (!parts.matches()) {
            throw CoppiceException.invalid(
                    "A table's name must be projects/{project}/datasets/{dataset}/tables/{table}, not: " + path);
        }
        return new TableId(parts.group(1), parts.group(2), parts.group(3));
    }

    static StreamId writeStream(String path) {
        Matcher parts = WRITE_STREAM.matcher(path);
        if (!parts.matches()) {
            throw CoppiceException.invalid(
                    "A write stream's name must be projects/{project}/datasets/{dataset}/tables/{table}/streams/{stream}, not: "
                            + path);
        }
        return new StreamId(table(parts.group(1)), parts.group("name"));
    }

    static String of(TableId id) {
        return "projects/" + id.project() + "/datasets/" + id.dataset() + "/tables/" + id.table();
    }
}
