package dev.coppice.session;

import dev.coppice.common.CoppiceException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * These say which client session a job runs in, if any, and what its system variables start as.
 *
 * @param variables values by the variable's name, without its {@code @@}
 */
public record ConnectionProperties(
        boolean createSession, @Nullable String sessionId, Map<String, String> variables) {
    public static final ConnectionProperties NONE = new ConnectionProperties(false, null, Map.of());
    public static final ConnectionProperties NEW_SESSION = new ConnectionProperties(true, null, Map.of());

    public ConnectionProperties {
        if (createSession && sessionId != null) {
            throw CoppiceException.invalid("A job cannot both create a session and name one in session_id");
        }
    }

    public static ConnectionProperties inSession(String id) {
        return new ConnectionProperties(false, id, Map.of());
    }

    public boolean hasSession() {
        return createSession || sessionId != null;
    }
}
