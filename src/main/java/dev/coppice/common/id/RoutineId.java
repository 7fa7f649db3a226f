package dev.coppice.common.id;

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
