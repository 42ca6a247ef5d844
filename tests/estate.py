"""A small ServiceNow instance and a CRM, for questions that count, filter and follow links."""

from datetime import UTC, datetime

LAST_YEAR = datetime.now(UTC).year - 1
USERS = """
    sys_id,user_name,name,email,manager
    u1,mira,Mira Stanek,mira@example.com,
    u2,otto,Otto Lindqvist,otto@example.com,u1
    u3,petra,Petra Okafor,petra@example.com,u2
"""
SYSTEMS = """
    name,sys_class_name,operational_status,support_group,company,manufacturer
    host-01,Linux Server,Operational,Basement Crew,,Tindell
    host-02,Linux Server,Operational,Basement Crew,,Tindell
    db-01,Database,Operational,Data Crew,,
    db-02,Database,Operational,Data Crew,,
    ledger-app,Application,Operational,Web Crew,,
    Harbor Billing,Business Service,Operational,Web Crew,Harbor Freightways Ltd,
    Inland Tracking,Business Service,Operational,Web Crew,Inland Railways,
    华瑞门户,Business Service,Operational,Web Crew,上海华瑞达物流有限公司,
"""
DEPENDENCIES = """
    parent,type,child
    db-01,Runs on::Runs,host-01
    db-02,Runs on::Runs,host-02
    ledger-app,Depends on::Used by,db-01
    db-01,Depends on::Used by,ledger-app
    Harbor Billing,Depends on::Used by,ledger-app
    华瑞门户,Depends on::Used by,ledger-app
    Inland Tracking,Depends on::Used by,db-02
"""
INCIDENTS = f"""
    number,opened_at,short_description,priority,state,company,cmdb_ci,assigned_to,caller_id,resolved_at,close_notes
    INC0001,{LAST_YEAR}-02-03 09:00:00,Disk is full,1 - Critical,Closed,Harbor Freightways Ltd,db-01,Otto Lindqvist,Petra Okafor,{LAST_YEAR}-10-02 09:00:00,Rotated the logs
    INC0002,{LAST_YEAR}-10-05 09:00:00,No disk space left,1 - Critical,New,Harbor Freightways Ltd,db-01,Petra Okafor,Mira Stanek,,
    INC0003,{LAST_YEAR}-11-06 09:00:00,VPN drops,3 - Moderate,On Hold,Harbor Freightways Ltd,,Petra Okafor,Mira Stanek,,
    INC0004,{LAST_YEAR}-07-07 09:00:00,Invoices sent twice,1 - Critical,In Progress,Harbor Freightways Ltd,,Otto Lindqvist,Mira Stanek,,
    INC0005,{LAST_YEAR}-12-08 09:00:00,Tracking is slow,1 - Critical,New,Inland Railways,db-01,Otto Lindqvist,Mira Stanek,,
    INC0006,{LAST_YEAR}-03-09 09:00:00,Certificate expired,2 - High,Resolved,Inland Railways,db-02,Otto Lindqvist,Mira Stanek,{LAST_YEAR}-03-10 09:00:00,Renewed it
"""
ACCOUNTS = """
    Id,Name,Industry,BillingCity,Phone
    001000000000001,Quillfeather Paper,Printing,Ghent,555-0101
    001000000000002,Marrowgate Foods,Food,Lille,555-0102
"""
DEALS = """
    Id,Name,AccountId,StageName,Amount,CloseDate
    006000000000001,Pulp renewal,001000000000001,Closed Won,40000,2024-03-15
    006000000000002,Press upgrade,001000000000001,Closed Won,2500,2024-08-01
    006000000000003,Ink pilot,001000000000001,Closed Lost,9000,2024-03-20
    006000000000004,Roller trial,001000000000001,Negotiation,70000,2025-01-10
    006000000000005,Cold store,001000000000002,Closed Won,1000,2024-03-02
"""


def load_estate(world):
    files = {"sys_user": USERS, "cmdb_ci": SYSTEMS, "cmdb_rel_ci": DEPENDENCIES, "incident": INCIDENTS}
    files |= {"Account": ACCOUNTS, "Opportunity": DEALS}
    ran = world.run("import", *(world.file(f"{name}.csv", text) for name, text in files.items()))
    assert ran.code == 0, ran.err
    assert world.run("work", "--until-done").code == 0
    return world


def findings(context):
    section = context.partition("## Findings\n")[2].partition("\n## ")[0]
    return [line.removeprefix("- ") for line in section.splitlines() if line.startswith("- ")]
