# Usage: sh cloud.sh create|update|delete NAME
# One call to the cloud that cloud.py describes. It prints the object's id.
set -eu
call="$1 $2"
id=${PULUMI_COMMAND_STDOUT:-$2-$$}

refuse() {
    echo "the cloud refuses to $call: $1" >&2
    exit 1
}

mkdir "cloud/busy/$id" || refuse "another call is changing it"
trap 'rmdir "cloud/busy/$id"' EXIT
while [ -e "cloud/held/$call" ]; do
    : >"cloud/waiting/$call"
    sleep 0.02
done
[ ! -e "cloud/broken/$call" ] || refuse "it is out of order"
[ "$1" = create ] || [ -e "cloud/objects/$id" ] || refuse "it does not exist"

if [ "$1" != delete ] && [ -n "${KEY:-}" ] && [ ! "cloud/keys/$KEY" -ef "cloud/objects/$id" ]; then
    ln -sT "../objects/$id" "cloud/keys/$KEY" || refuse "$KEY is taken"
fi
for key in cloud/keys/*; do
    if [ "$key" -ef "cloud/objects/$id" ] && [ "$1 $key" != "update cloud/keys/${KEY:-}" ]; then
        rm "$key"
    fi
done

if [ "$1" = delete ]; then
    rm "cloud/objects/$id"
else
    env | sed -n '/^\(KEY\|SET_[A-Z]*\)=/p' >"cloud/objects/$id"
fi
echo "$call" >>cloud/calls
echo "$id"
