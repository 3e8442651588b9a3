tenancy_ocid = "ocid1.tenancy.oc1..aaaaaaaacl7aekueordrpakgmzcdbhag2lrexxcw5b7iwlqovhypdubc3s6q"

region = "us-ashburn-1"

ad1 = "Uocm:US-ASHBURN-AD-1"
ad2 = "Uocm:US-ASHBURN-AD-2"
ad3 = "Uocm:US-ASHBURN-AD-3"

app_compartment_id = "ocid1.compartment.oc1..aaaaaaaalwuzfj47rkeonv6xyvikhiytnzbchmqtqas465va75flsr3sbslq"

oracle_linux_image_id = "ocid1.image.oc1.iad.aaaaaaaagrecp6vjkddu2bx4wf75jsukzpju3ptyiafywsgcx44ismq7zqta"

bronze_volume_backup_policy_id = "ocid1.volumebackuppolicy.oc1.iad.aaaaaaaaxakrhsont7iummsu4yucnqyhbub6f3tibhom7inylk6o6po3nhia"
