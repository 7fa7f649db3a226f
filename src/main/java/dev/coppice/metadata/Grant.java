package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a role to a member, which is spelled as in GRANT, or as {@code view:project.dataset.view} to authorize a view.
 * Whatever Coppice cannot evaluate is kept and gives nothing: groups, a project's basic roles, federated identities,
 * authorized routines and datasets, and conditions.
 */
public record Grant(Role role, String member, @Nullable Condition condition) {
    public static final String GROUP = "group:";
    public static final String DOMAIN = "domain:";
    public static final String SPECIAL_GROUP = "specialGroup:";
    public static final String EVERYONE = SPECIAL_GROUP + "allAuthenticatedUsers";
    private static final String ALL_USERS = SPECIAL_GROUP + "allUsers";
    private static final String USER = "user:";
    private static final String SERVICE_ACCOUNT = "serviceAccount:";
    private static final String VIEW = "view:";
    private static final String ROUTINE = "routine:";
    private static final String DATASET = "dataset:";
    private static final Pattern NAMED = Pattern.compile("(user:|serviceAccount:|group:|domain:)(.+)");
    private static final Pattern SPECIAL =
            Pattern.compile("(?:specialGroup:)?(allUsers|allAuthenticatedUsers|project(?:Readers|Writers|Owners))");
    private static final Pattern OTHER =
            Pattern.compile("(project(Viewer|Editor|Owner):|deleted:|connection:|principal(Set|Hierarchy)?://)\\S+");
    private static final Map<String, String> BASIC_ROLES = Map.of(
            SPECIAL_GROUP + "projectReaders", "projectViewer:",
            SPECIAL_GROUP + "projectWriters", "projectEditor:",
            SPECIAL_GROUP + "projectOwners", "projectOwner:");

    public record Condition(String expression, String title, String description, String location) {}

    public Grant(Role role, String member) {
        this(role, member, null);
    }

    public static Grant toUser(Role role, String name) {
        return new Grant(role, USER + Names.fold(name));
    }

    /** For where people and service accounts are not told apart. */
    public static Grant toEmail(Role role, String email) {
        return parse(role, (Names.fold(email).endsWith(".gserviceaccount.com") ? SERVICE_ACCOUNT : USER) + email);
    }

    public static Grant toView(TableId view) {
        return new Grant(Role.DATA_VIEWER, VIEW + view);
    }

    /** Without a role, its role is {@link Role#DATA_VIEWER}. */
    public static Grant toRoutine(@Nullable Role role, RoutineId routine) {
        return new Grant(role == null ? Role.DATA_VIEWER : role, ROUTINE + routine);
    }

    public static Grant toViewsOf(DatasetId dataset) {
        return new Grant(Role.DATA_VIEWER, DATASET + dataset);
    }

    /** From a member as GRANT and IAM policies spell it. */
    public static Grant parse(Role role, String member) {
        Matcher named = NAMED.matcher(member);
        if (named.matches()) {
            return new Grant(role, named.group(1) + Names.fold(named.group(2)));
        }
        Matcher special = SPECIAL.matcher(member);
        if (special.matches()) {
            return new Grant(role, SPECIAL_GROUP + special.group(1));
        }
        if (OTHER.matcher(member).matches()) {
            return new Grant(role, member);
        }
        throw CoppiceException.invalid("The principal \"" + member + "\" is not supported. Write user:NAME,"
                + " serviceAccount:NAME, group:NAME, domain:NAME or " + EVERYONE + ".");
    }

    public Grant when(@Nullable Condition changed) {
        return new Grant(role, member, changed);
    }

    /** The account that it names. A service account is an account like any other. */
    public Optional<String> user() {
        return after(USER).or(() -> after(SERVICE_ACCOUNT));
    }

    public Optional<TableId> view() {
        return after(VIEW).map(path -> new TableId(parent(parent(path)), last(parent(path)), last(path)));
    }

    public Optional<RoutineId> routine() {
        return after(ROUTINE).map(path -> new RoutineId(parent(parent(path)), last(parent(path)), last(path)));
    }

    /** The dataset whose views it authorizes. */
    public Optional<DatasetId> dataset() {
        return after(DATASET).map(path -> new DatasetId(parent(path), last(path)));
    }

    /** Whether its member is a view, a routine or a dataset, rather than a principal. */
    public boolean isAuthorization() {
        return Stream.of(VIEW, ROUTINE, DATASET).anyMatch(member::startsWith);
    }

    /** The member as IAM spells it, which names the project of a basic role. */
    public String principal(ProjectId project) {
        return BASIC_ROLES.containsKey(member) ? BASIC_ROLES.get(member) + project : member;
    }

    /** What follows the prefix, if the member has it. */
    public Optional<String> after(String prefix) {
        return member.startsWith(prefix) ? Optional.of(member.substring(prefix.length())) : Optional.empty();
    }

    /** The member, for people. */
    public String who() {
        return member.equals(EVERYONE)
                ? "Every user"
                : Stream.of(USER, VIEW, ROUTINE, DATASET, SPECIAL_GROUP)
                        .flatMap(prefix -> after(prefix).stream())
                        .findFirst()
                        .orElse(member);
    }

    /** What it gives, for people. */
    public String what() {
        return isAuthorization() ? "Authorized " + member.substring(0, member.indexOf(':')) : role.title();
    }

    /** Its condition's, or empty. */
    public String expression() {
        return condition == null ? "" : condition.expression;
    }

    /** Whether it is only kept, and can give nothing to anyone. */
    public boolean isInert() {
        return condition != null
                || role.permissions().isEmpty()
                || !(isForAll()
                        || Stream.of(USER, SERVICE_ACCOUNT, DOMAIN, VIEW).anyMatch(member::startsWith));
    }

    public boolean reaches(String userName) {
        return !isInert()
                && (isForAll()
                        || user().filter(userName::equals).isPresent()
                        || after(DOMAIN)
                                .filter(domain -> userName.endsWith("@" + domain))
                                .isPresent());
    }

    /** Equal, but for how its member is spelled, on a resource of this project. */
    public boolean isSameAs(Grant other, ProjectId project) {
        return role.equals(other.role)
                && Objects.equals(condition, other.condition)
                && (principal(project).equals(other.principal(project))
                        || (user().isPresent() && user().equals(other.user())));
    }

    private boolean isForAll() {
        return member.equals(EVERYONE) || member.equals(ALL_USERS);
    }

    private static String parent(String path) {
        return path.substring(0, path.lastIndexOf('.'));
    }

    private static String last(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }
}
