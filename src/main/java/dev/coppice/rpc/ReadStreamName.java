package dev.coppice.rpc;

import dev.coppice.common.CoppiceException;
import dev.coppice.execution.read.BlockRange;
import dev.coppice.execution.read.OpenRead;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a read stream, which spells out its blocks. */
record ReadStreamName(String session, BlockRange blocks) {
    private static final Pattern NAME =
            Pattern.compile("projects/[^/]+/locations/[^/]+/sessions/([^/]+)/streams/(?:(\\d{1,9})-(\\d{1,9})|[^/]+)");

    static ReadStreamName parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw CoppiceException.invalid("A read stream's name must be"
                    + " projects/{project}/locations/{location}/sessions/{session}/streams/{stream}, not: " + name);
        }
        return new ReadStreamName(
                parts.group(1),
                parts.group(2) == null
                        ? new BlockRange(0, 0)
                        : new BlockRange(Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3))));
    }

    static String of(OpenRead session) {
        return "projects/" + session.project().project() + "/locations/us/sessions/" + session.id();
    }

    static String of(OpenRead session, BlockRange blocks) {
        return of(session) + "/streams/" + blocks.from() + "-" + blocks.to();
    }
}
