package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import java.util.Optional;

/**
 * Gives a role to a member: {@code user:name}, {@link #EVERYONE}, or {@code view:project.dataset.view} to authorize a
 * view.
 */
public record Grant(Role role, String member) {
    public static final String EVERYONE = "specialGroup:allAuthenticatedUsers";

    private static final String USER = "user:";
    private static final String VIEW = "view:";

    public static Grant toUser(Role role, String name) {
        return new Grant(role, USER + Names.fold(name));
    }

    public static Grant toView(TableId view) {
        return new Grant(Role.DATA_VIEWER, VIEW + view);
    }

    /** From a member as GRANT and IAM policies spell it. */
    public static Grant parse(Role role, String member) {
        if (member.startsWith(USER) && member.length() > USER.length()) {
            return toUser(role, member.substring(USER.length()));
        }
        if (member.equals(EVERYONE) || member.equals("allAuthenticatedUsers")) {
            return new Grant(role, EVERYONE);
        }
        throw CoppiceException.invalid(
                "The principal \"" + member + "\" is not supported. Write user:NAME or " + EVERYONE + ".");
    }

    public Optional<String> user() {
        return member.startsWith(USER) ? Optional.of(member.substring(USER.length())) : Optional.empty();
    }

    public Optional<TableId> view() {
        if (!member.startsWith(VIEW)) {
            return Optional.empty();
        }
        String[] parts = member.substring(VIEW.length()).split("\\.", 3);
        return Optional.of(new TableId(parts[0], parts[1], parts[2]));
    }

    /** The member, for people. */
    public String who() {
        return member.equals(EVERYONE) ? "Every user" : member.substring(member.indexOf(':') + 1);
    }

    public boolean reaches(String userName) {
        return member.equals(EVERYONE) || member.equals(USER + userName);
    }
}
