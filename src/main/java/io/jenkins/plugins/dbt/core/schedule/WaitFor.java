package io.jenkins.plugins.dbt.core.schedule;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import java.util.List;

/** Whether a job waits for each of its connectors or upstream jobs, or for the first. */
public enum WaitFor implements Worded {
    ALL,
    ANY;

    private static final int MOST_NAMED = 3;

    /** Like {@code a, b and c}, or {@code a, b, c or 4 more}. */
    public String join(List<String> names) {
        int named = Math.min(names.size() - 1, MOST_NAMED);
        if (named < 1) {
            return String.join("", names);
        }
        String first = String.join(", ", names.subList(0, named));
        int more = names.size() - named;
        if (more == 1) {
            return this == ALL
                    ? Texts.text("schedule.and", first, names.get(named))
                    : Texts.text("schedule.or", first, names.get(named));
        }
        return this == ALL ? Texts.text("schedule.andMore", first, more) : Texts.text("schedule.orMore", first, more);
    }
}
