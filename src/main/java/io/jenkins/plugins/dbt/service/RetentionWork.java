package io.jenkins.plugins.dbt.service;

import hudson.Extension;
import hudson.model.AsyncPeriodicWork;
import hudson.model.TaskListener;
import java.time.Duration;

/** Applies the retention setting each hour, on a thread of its own. */
@Extension
public final class RetentionWork extends AsyncPeriodicWork {

    public RetentionWork() {
        super("dbt retention");
    }

    @Override
    public long getRecurrencePeriod() {
        return HOUR;
    }

    @Override
    public void execute(TaskListener listener) {
        if (DbtService.get().isReady()) {
            Duration age = Duration.ofDays(DbtSettings.get().getRetentionDays());
            listener.getLogger()
                    .println(Messages.RetentionWork_Removed(
                            String.valueOf(DbtService.engine().retention().removeOlderThan(age))));
        }
    }
}
