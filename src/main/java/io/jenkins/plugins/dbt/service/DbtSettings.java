package io.jenkins.plugins.dbt.service;

import hudson.Extension;
import hudson.ExtensionList;
import hudson.Util;
import hudson.model.PersistentDescriptor;
import hudson.util.FormValidation;
import jenkins.model.GlobalConfiguration;
import jenkins.model.Jenkins;
import net.sf.json.JSONObject;
import org.jenkinsci.Symbol;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.verb.POST;

/** The plugin's section under Manage Jenkins, System. */
@Extension
@Symbol("dbt")
public final class DbtSettings extends GlobalConfiguration implements PersistentDescriptor {
    private static final int MOST_DAYS = 36_500;

    private int retentionDays = 30;

    /** 0 leaves the limit to the number of executors. */
    private int maxConcurrentRuns;

    public static DbtSettings get() {
        return ExtensionList.lookupSingleton(DbtSettings.class);
    }

    public int getRetentionDays() {
        return retentionDays;
    }

    @DataBoundSetter
    public void setRetentionDays(int days) {
        retentionDays = days(Integer.toString(days));
        save();
    }

    public int getMaxConcurrentRuns() {
        return maxConcurrentRuns;
    }

    @DataBoundSetter
    public void setMaxConcurrentRuns(int runs) {
        maxConcurrentRuns = limit(Integer.toString(runs));
        save();
        if (DbtService.get().isReady()) {
            DbtService.engine().admission().setLimit(runs);
            Jenkins.get().getQueue().scheduleMaintenance();
        }
    }

    @Override
    public boolean configure(StaplerRequest2 request, JSONObject form) throws FormException {
        int days = Forms.accept(() -> days(form.optString("retentionDays")), "retentionDays");
        int runs = Forms.accept(() -> limit(form.optString("maxConcurrentRuns")), "maxConcurrentRuns");
        setRetentionDays(days);
        setMaxConcurrentRuns(runs);
        return true;
    }

    private static int days(String text) {
        return Forms.wholeNumber(text, 1, MOST_DAYS, Messages.DbtSettings_BadRetention());
    }

    private static int limit(String text) {
        return text.isBlank() ? 0 : Forms.wholeNumber(text, 0, Integer.MAX_VALUE, Messages.DbtSettings_BadLimit());
    }

    @POST
    public FormValidation doCheckRetentionDays(@QueryParameter String value) {
        return Forms.check(null, () -> days(Util.fixNull(value)));
    }

    @POST
    public FormValidation doCheckMaxConcurrentRuns(@QueryParameter String value) {
        return Forms.check(null, () -> limit(Util.fixNull(value)));
    }
}
