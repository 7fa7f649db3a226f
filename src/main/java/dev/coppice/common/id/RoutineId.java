package dev.coppice.common.id;

/** Names a stored function or procedure by its project, its dataset and its own name. */
public record RoutineId(String project, String dataset, String routine) implements MemberId {

    @Override
    public String describe() {
        return "Routine " + project + ":" + dataset + "." + routine;
    }

    @Override
    public String toString() {
        return project + "." + dataset + "." + routine;
    }
}
