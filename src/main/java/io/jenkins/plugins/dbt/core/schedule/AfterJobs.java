package io.jenkins.plugins.dbt.core.schedule;

import io.jenkins.plugins.dbt.core.Texts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a job when other dbt jobs have succeeded.
 *
 * @param jobs names from the job's own folder, or else from the top of Jenkins
 */
public record AfterJobs(List<String> jobs, WaitFor waitFor) implements DataSchedule {

    public AfterJobs {
        jobs = List.copyOf(Names.clean(jobs, "after"));
    }

    /** The full names that a name may stand for in the schedule of a job, from the likeliest. */
    public static List<String> meanings(String name, String ownerName) {
        String folder = name.startsWith("/") ? "" : ownerName.substring(0, ownerName.lastIndexOf('/') + 1);
        return Stream.of(folder + name, name)
                .map(AfterJobs::normalize)
                .distinct()
                .toList();
    }

    private static String normalize(String path) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : path.split("/")) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.add(part);
            }
        }
        return String.join("/", parts);
    }

    @Override
    public String inWords() {
        return Texts.text("schedule.afterJobs", waitFor.join(jobs));
    }
}
